"""Each page's own parts, in a folder named after the page."""
