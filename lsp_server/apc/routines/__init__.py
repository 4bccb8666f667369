"""The two `routines.json` files: reading, checking, completing, describing and copying between them."""
