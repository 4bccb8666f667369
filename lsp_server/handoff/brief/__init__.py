"""The few facts that a new session needs, and the summary made of them."""
