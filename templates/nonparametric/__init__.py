"""Density estimation and classification by Parzen windows and nearest neighbours."""
