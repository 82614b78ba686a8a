"""Tables and queries; the only part that imports SQLAlchemy."""
