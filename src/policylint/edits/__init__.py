"""Text edits to policies, each verified before it is offered: fixes, repair and compile."""
