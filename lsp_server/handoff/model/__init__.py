"""What an item or a heading says: the one reading that every feature shares."""
