//! Projects' names, clocks, settings and caches.
