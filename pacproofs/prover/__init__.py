"""The only producer of the verdict `proved`."""
