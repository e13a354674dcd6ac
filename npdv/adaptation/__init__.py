"""From a parent model and a document to the document's vector."""
