"""The `brierpatch` command. Each verb imports its heavy parts only when it runs."""
