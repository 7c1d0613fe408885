"""Counting what a database does for a call, which unlike its time is the same on every run."""

from sqlalchemy import Engine, event


async def work_of(storage, call):
    """Returns SQLite's steps, or the rows that PostgreSQL visits, for the queries of a call."""
    queries = []

    def note(_connection, _cursor, statement, values, *_):
        if not statement.startswith("BEGIN"):
            queries.append((statement, values))

    event.listen(Engine, "before_cursor_execute", note)
    try:
        await call
    finally:
        event.remove(Engine, "before_cursor_execute", note)
    count = _steps if storage.database.dialect == "sqlite" else _rows
    return await storage.database.read(lambda c: sum(count(c, *query) for query in queries))


def _steps(connection, statement, values):
    driver, steps = connection.connection.driver_connection, []
    driver.set_progress_handler(lambda: steps.append(1), 1)
    driver.execute(statement, values).fetchall()
    driver.set_progress_handler(None, 1)
    return len(steps)


def _rows(connection, statement, values):
    def visited(node):
        each = node["Actual Rows"] + sum(n for key, n in node.items() if "Rows Removed" in key)
        return each * node["Actual Loops"] + sum(map(visited, node.get("Plans", ())))

    explained = connection.exec_driver_sql(f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}", values)
    return visited(explained.scalar()[0]["Plan"])
