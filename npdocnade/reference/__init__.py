"""The paper for one document, in plain loops. A student starts here."""
