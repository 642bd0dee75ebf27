"""Training a facet with any method, and scoring the result.

`examples.read_examples` joins a label file to a crawl, `trainer.Trainer` makes a model of it, and
`adaptation.adapt` teaches a model corrections. `evaluation`, `cross_validation` and `report` score.
"""
