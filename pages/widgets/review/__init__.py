"""What the pages under Review share."""
