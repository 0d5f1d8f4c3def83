"""What the agent and the cluster share. Nothing here needs torch or ONNX Runtime."""
