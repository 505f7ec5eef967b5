"""From typed words and YAML files to checked objects."""
