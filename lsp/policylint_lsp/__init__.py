"""The language server. It speaks the protocol; `policylint.editor` knows what to say."""
