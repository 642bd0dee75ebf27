"""Labels for pages: predicting them, and training and scoring the models that do.

`labeller.Labeller` predicts every facet of a page, with NumPy alone. `model_file` reads and writes
models, and `methods` says what a method provides. The methods are in `default` and `papers`;
`two_level` and `correction_layer` wrap any of them. `training` makes and scores models.
"""
