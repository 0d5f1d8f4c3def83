"""The night: datasets, LoRA, evaluation, the gate and MLflow."""
