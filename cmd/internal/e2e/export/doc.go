// Package export tests the downloads of a real server, as DuckDB and a spreadsheet
// read them.
package export
