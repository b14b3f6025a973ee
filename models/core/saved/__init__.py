"""The file of a centre's model, and the forms of model that it can hold."""
