"""How well messages are routed: metrics, comparisons, misroutes, suspect labels and monitoring."""
