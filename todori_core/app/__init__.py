"""Running a project's web application in a checkout of Todori's own, and looking at it in a browser."""
