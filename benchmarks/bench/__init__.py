"""Council beside AutoGen and beside bare asyncio. docs/performance.md gives the method."""
