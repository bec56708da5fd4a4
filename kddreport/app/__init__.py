"""The app in the browser: a thin layer over the library, which takes every decision."""
