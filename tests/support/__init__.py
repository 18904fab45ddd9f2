"""Independent checks. They restate the rules, and share no code with the kernels."""
