"""Answers one question: is there an action in these Patterns and in none of those?"""
