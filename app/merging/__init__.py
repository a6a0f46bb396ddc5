"""Making one student of two: within a class for its instructor, or whole accounts for whoever runs the server."""
