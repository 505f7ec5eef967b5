"""From cells to tables: tasks, engines, and a request carried out."""
