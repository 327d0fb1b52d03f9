# One publisher, in AsyncAPI 2, whose messages all carry the same metadata.
envelope: domain-message
