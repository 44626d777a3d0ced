"""Experiments: which method, and how many features?"""
