"""Sparse CFR on a growing public tree, and the exact best response that certifies it."""
