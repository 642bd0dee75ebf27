"""Communities of a graph, by Louvain's search for the greatest modularity."""

import numpy as np
from scipy import sparse

from .vectors import Matrix, renumbered


def communities(graph: Matrix, resolution: float = 1.0) -> np.ndarray:
    """A number for each node of a symmetric graph. A node with no edge has its own."""
    import networkx

    edges = sparse.triu(graph, format="coo")
    weights = edges.data / (1 + (edges.row == edges.col))  # networkx counts a loop twice
    network = networkx.Graph()
    network.add_weighted_edges_from(
        zip(edges.row.tolist(), edges.col.tolist(), weights.tolist(), strict=True)
    )
    labels = np.arange(graph.shape[0])
    for nodes in networkx.community.louvain_communities(network, resolution=resolution, seed=0):
        labels[list(nodes)] = min(nodes)
    return renumbered(labels)
