package main

var rows = []row{
	{"ingest", "Whole 60-turn games over 64 connections, durable, verified and rolled up",
		"chi, `encoding/json`, a transaction a request, a row a turn, no verification",
		"2x, p99 no worse, under 200 MB", (*bench).ingest},
}
