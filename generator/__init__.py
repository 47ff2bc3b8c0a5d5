"""The step graph, drawing, vetting and marking."""
