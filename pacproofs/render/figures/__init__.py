"""The figures of the course. They need matplotlib, which comes with pacproofs[docs]."""
