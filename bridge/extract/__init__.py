"""The stages that ask a model: readings and profiles."""
