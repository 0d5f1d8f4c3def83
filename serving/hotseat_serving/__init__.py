"""The Ray Serve app: HTTP API, the agents' socket and the review page."""
