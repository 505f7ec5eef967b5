"""The hierarchical priors of groups, which lie on the second axis of a family's statistics."""
