openapi: 3.0.3
info:
  title: Tidemark
  version: "1"
  license: {name: MIT}
  description: |
    Every route but the HTML pages and their forms. http.md, beside this file, explains uploading and tokens, and
    operations.md lists the limits. A later release may add fields to any answer.

    Routes tagged `assets`, `lab` and `viewer` serve Tidemark's own pages, and may change with any release.
servers:
  - url: http://127.0.0.1:8080
    description: The default. Add the server's `--base-path`, if it has one.
security: [{token: []}, {cookie: []}]
tags:
  - {name: recordings}
  - {name: problems}
  - {name: analytics}
  - {name: leaderboards, description: Open to any origin. playing.md has the rules.}
  - {name: builds}
  - {name: downloads, description: "Files that the dashboard offers. A refusal is an HTML page."}
  - {name: access}
  - {name: operations}
  - {name: scripts, description: "What an added game's page imports, from any origin."}
  - {name: assets}
  - {name: lab}
  - {name: viewer}

paths:
  /api/v1/recordings:
    get:
      operationId: listRecordings
      tags: [recordings]
      summary: Recordings, newest first
      parameters:
        - $ref: "#/components/parameters/game"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/buildPrefix"
        - {name: outcome, in: query, schema: {type: string, enum: [won, lost, quit, crashed, unfinished]}}
        - {name: verdict, in: query, description: "`failed` is broken or diverged.", schema: {type: string, enum: [failed, broken, diverged, unchecked, verified, pending]}}
        - {name: seed, in: query, schema: {type: string}}
        - {name: player, in: query, description: A browser's id or its first digits., schema: {type: string}}
        - {name: user, in: query, description: "The studio's own id, whole.", schema: {type: string}}
        - {name: release, in: query, schema: {type: string}}
        - {name: environment, in: query, schema: {type: string, default: all}}
        - {name: reported, in: query, description: Only those with a report., schema: {type: boolean}}
        - {name: from, in: query, description: "A place in the list, as in `next`.", schema: {type: string}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of them.
          content:
            application/json:
              schema:
                type: object
                required: [recordings, next]
                properties:
                  recordings: {type: array, items: {$ref: "#/components/schemas/Recording"}}
                  next: {$ref: "#/components/schemas/Next"}
        "400": {$ref: "#/components/responses/Refused"}
        "401": {$ref: "#/components/responses/NoToken"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
    post:
      operationId: uploadLines
      tags: [recordings]
      summary: Store lines of a recording
      description: Sending a line again is harmless, and a refused request stores nothing.
      security: []
      parameters:
        - name: X-Recording-Key
          in: header
          required: true
          description: A random secret that the client makes for each recording. The first upload sets it.
          schema: {type: string, minLength: 1, maxLength: 256}
        - {name: Content-Encoding, in: header, schema: {type: string, enum: [identity, gzip]}}
      requestBody:
        required: true
        description: The start line and then any run of later lines, in UTF-8. The Content-Type is ignored.
        content:
          application/jsonl:
            example: |
              {"type":"start","format":1,"id":"00112233445566778899aabbccddeeff","game":"marshfall","seed":"42"}
              {"type":"input","n":1,"tick":212,"action":"fire","args":[-3120]}
      responses:
        "200":
          description: Lines 1 to `have` are durable. Go on from `have` + 1.
          content: {application/json: {schema: {$ref: "#/components/schemas/Have"}}}
        "400":
          description: A malformed line, or no key. Send the lines before `line`, and stop.
          content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
        "403":
          description: The recording has another key, or was imported. Stop.
          content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
        "408":
          description: The body was too slow, or cut off. Try again.
          content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
        "409":
          description: >-
            `error` says which of two things. There is a gap, before the body's lines or among them: send from
            `have` + 1. Or a stored line has different content: send the game under a new id.
          content:
            application/json:
              schema: {allOf: [{$ref: "#/components/schemas/Refusal"}, {$ref: "#/components/schemas/Have"}]}
        "413":
          description: Over a limit of size. Send fewer lines, and stop if one alone is refused.
          content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
        "415":
          description: An encoding other than gzip. Send it plain.
          content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
    options:
      operationId: askToUpload
      tags: [recordings]
      summary: A browser's preflight for an upload from another site
      security: []
      parameters: [{name: Origin, in: header, required: true, schema: {type: string}}]
      responses:
        "204": {description: "`--allow-origin` names the site."}
        "403": {$ref: "#/components/responses/Refused"}
  /api/v1/recordings/{id}:
    get:
      operationId: getRecording
      tags: [recordings]
      summary: A recording's lines, as they were sent
      parameters: [{$ref: "#/components/parameters/recording"}]
      responses:
        "200":
          description: The recording.
          headers:
            X-Recording-Verdict:
              required: true
              description: The verdict of the last rerun.
              schema: {type: string, enum: [pending, verified, diverged, broken, unchecked]}
          content: {application/jsonl: {}}
        "401": {$ref: "#/components/responses/NoToken"}
        "404": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: deleteRecording
      tags: [recordings]
      summary: Delete a recording, with its reports and its part in problems and analytics
      description: Needs the role admin.
      parameters: [{$ref: "#/components/parameters/recording"}]
      responses:
        "204": {description: It is gone.}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/Refused"}
        "404": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/problems:
    get:
      operationId: listProblems
      tags: [problems]
      summary: Problems, by default the open ones of production
      parameters:
        - {name: status, in: query, schema: {$ref: "#/components/schemas/Status"}}
        - {name: kind, in: query, schema: {$ref: "#/components/schemas/Kind"}}
        - {name: q, in: query, description: "Words, a number or a pasted error, as in the inbox's search.", schema: {type: string}}
        - {name: assignee, in: query, description: "`me`, `none` or a person's id.", schema: {type: string}}
        - $ref: "#/components/parameters/environment"
        - $ref: "#/components/parameters/game"
        - $ref: "#/components/parameters/level"
        - $ref: "#/components/parameters/buildPrefix"
        - {name: release, in: query, schema: {type: string}}
        - {name: browser, in: query, schema: {type: string}}
        - {name: device, in: query, schema: {type: string}}
        - {name: sort, in: query, description: "Without it, the last seen come first.", schema: {type: string, enum: [new, players, recordings]}}
        - {name: page, in: query, schema: {type: integer, minimum: 1, default: 1}}
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of them.
          content:
            application/json:
              schema:
                type: object
                required: [problems, next]
                properties:
                  problems: {type: array, items: {$ref: "#/components/schemas/Problem"}}
                  next: {$ref: "#/components/schemas/Next"}
        "400": {$ref: "#/components/responses/Refused"}
        "401": {$ref: "#/components/responses/NoToken"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/v1/problems/{id}:
    parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
    get:
      operationId: getProblem
      tags: [problems]
      summary: A problem, with its newest recordings
      responses:
        "200": &problem
          description: The problem as it now stands.
          content: {application/json: {schema: {$ref: "#/components/schemas/Problem"}}}
        "401": {$ref: "#/components/responses/NoToken"}
        "404": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
    patch:
      operationId: changeProblem
      tags: [problems]
      summary: Change a problem's status
      description: Needs the role developer. Sending the same again changes nothing.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [status]
              properties:
                status: {$ref: "#/components/schemas/Status"}
                release: {type: string, description: "With `resolved`, the release that has the fix already. Without it, the next will."}
      responses:
        "200": *problem
        "400": {$ref: "#/components/responses/Refused"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": {$ref: "#/components/responses/Refused"}
        "404": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /dashboard/problems/{id}/ticket.md:
    get:
      operationId: getTicket
      tags: [downloads]
      summary: A problem as Markdown
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "200": {description: Its text., content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Page"}

  /api/v1/analytics:
    parameters: &selection
      - $ref: "#/components/parameters/game"
      - $ref: "#/components/parameters/level"
      - $ref: "#/components/parameters/revision"
      - $ref: "#/components/parameters/buildPrefix"
      - $ref: "#/components/parameters/from"
      - $ref: "#/components/parameters/to"
      - $ref: "#/components/parameters/tz"
      - $ref: "#/components/parameters/device"
      - $ref: "#/components/parameters/players"
      - $ref: "#/components/parameters/checked"
      - $ref: "#/components/parameters/environment"
    get:
      operationId: getAnalytics
      tags: [analytics]
      summary: The figures behind the charts
      description: >-
        Counts verified games. Any parameter may be given again with `b.` in front, such as `b.device=phone`, to
        compare with a second selection that is otherwise the same.
      responses:
        "200":
          description: The figures.
          content: {application/json: {schema: {$ref: "#/components/schemas/Analytics"}}}
        "400": {$ref: "#/components/responses/Refused"}
        "401": {$ref: "#/components/responses/NoToken"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/query:
    parameters: *selection
    get:
      operationId: query
      tags: [analytics]
      summary: The answer to a question (explore.md)
      description: Needs `game`. The work stops if the client hangs up.
      parameters:
        - &kind {name: kind, in: query, schema: {type: string, enum: [chart, funnel, cohorts], default: chart}}
        - &count
          name: count
          in: query
          description: A chart counts turns, games or events, and a funnel follows players or games.
          schema: {type: string, enum: [turns, games, events, players]}
        - &where {name: where, in: query, description: "A chart's condition, or that on first games which splits cohorts.", schema: {type: string}}
        - &groupBy {name: group_by, in: query, description: The expression whose values make a chart's groups., schema: {type: string}}
        - &measure {name: measure, in: query, description: "`count`, `share`, `players`, or a statistic such as `p90(turn.points)`.", schema: {type: string}}
        - &step {name: step, in: query, description: "A funnel's conditions, in order.", schema: {type: array, maxItems: 8, items: {type: string}}}
        - {name: mark, in: query, description: "Chooses what `list` holds. By default it is all of a chart's matches.", schema: {type: string}}
        - {name: wait, in: query, description: The seconds after which it gives what it has., schema: {type: number, maximum: 3600, default: 50}}
      responses:
        "200":
          description: The answer, or a part of it if `progress.complete` is false.
          content: {application/json: {schema: {$ref: "#/components/schemas/Answer"}}}
        "400":
          description: A parameter is wrong, or an expression took too much work. A fault in an expression has its place.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Refusal"}]
                properties:
                  parameter: {type: string}
                  step: {type: integer}
                  from: {type: integer, description: "The first character at fault, counting from 0."}
                  to: {type: integer, description: The one after the last.}
                  suggestion: {type: string, description: What may have been meant there.}
        "401": {$ref: "#/components/responses/NoToken"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /api/v1/levels/{game}:
    get:
      operationId: listPublishedLevels
      tags: [lab]
      summary: The levels that are published for a player
      description: >-
        Any origin may read it. A revision that the build cannot load is left out, and so is everything if the build is
        not stored.
      security: []
      parameters:
        - {name: game, in: path, required: true, schema: {type: string}}
        - {name: player, in: query, description: As in a start line. Without it the player is in no trial., schema: {type: string}}
        - {name: build, in: query, description: As in a start line. By default the game's newest., schema: {type: string}}
      responses:
        "200":
          description: In the order in which each was first published.
          content:
            application/json:
              schema:
                type: object
                required: [levels]
                properties:
                  levels:
                    type: array
                    items:
                      type: object
                      required: [name, revision, trial, level]
                      properties:
                        name: {type: string}
                        revision: {type: string}
                        trial: {type: boolean, description: Whether it is a trial's new revision.}
                        level: {type: object, description: "In the game's own fields.", additionalProperties: true}
        "400": {$ref: "#/components/responses/Refused"}
        "404": {$ref: "#/components/responses/Refused"}

  /api/v1/leaderboards/{game}:
    parameters: [{name: game, in: path, required: true, schema: {type: string}}]
    get:
      operationId: getLeaderboard
      tags: [leaderboards]
      summary: A board's best, and a player's place
      security: []
      parameters:
        - {name: level, in: query, description: By default the first., schema: {type: string}}
        - {name: revision, in: query, description: By default the one that the player gets., schema: {type: string}}
        - {name: seed, in: query, description: "Such as a day's, 20300131. By default all seeds.", schema: {type: string}}
        - {name: player, in: query, description: The `player` of their start lines., schema: {type: string}}
        - {name: environment, in: query, schema: {type: string, default: production}}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 10}}
      responses:
        "200":
          description: The board.
          content:
            application/json:
              schema:
                allOf: [{$ref: "#/components/schemas/Standings"}]
                properties: {level: {type: string}, revision: {type: string}}
        "400": {$ref: "#/components/responses/Refused"}
        "404": {$ref: "#/components/responses/Refused"}
        "503": {$ref: "#/components/responses/Unavailable"}
    post:
      operationId: enterGame
      tags: [leaderboards]
      summary: Enter a finished game
      description: Sending it again changes only the name.
      security: []
      parameters: [{name: X-Recording-Key, in: header, required: true, description: The key that it was uploaded with., schema: {type: string}}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [recording, name], properties: {recording: {type: string}, name: {type: string}}}
      responses:
        "200":
          description: Its level's board of all seeds, as its player now sees it.
          content: {application/json: {schema: {$ref: "#/components/schemas/Standings"}}}
        "400": {$ref: "#/components/responses/Refused"}
        "403": {$ref: "#/components/responses/Refused"}
        "404": {$ref: "#/components/responses/Refused"}
        "409":
          description: The server does not have the game to its end, or its build. Try again later.
          content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
        "422":
          description: The game does not count, or the name will not do. `error` is fit to show to the player.
          content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
    options:
      operationId: allowEntry
      tags: [leaderboards]
      summary: A browser's preflight
      security: []
      responses:
        "204": {description: Any site may.}
  /api/v1/leaderboards/{game}/entries/{id}:
    get:
      operationId: getEntry
      tags: [leaderboards]
      summary: What it takes to play an entry again on the current build
      security: []
      parameters: [{name: game, in: path, required: true, schema: {type: string}}, {name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "200":
          description: Its moves, and nothing else of its player's.
          content:
            application/json:
              schema:
                type: object
                required: [name, score, seed, level, ticks, inputs]
                properties:
                  name: {type: string}
                  score: {type: integer}
                  seed: {type: string}
                  level: {description: A name or a whole level., additionalProperties: true}
                  ticks: {type: integer}
                  inputs:
                    type: array
                    items: {type: object, properties: {tick: {type: integer}, action: {type: string}, args: {type: array, items: {type: integer}}}}
        "404": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/v1/builds:
    get:
      operationId: listBuilds
      tags: [builds]
      summary: The stored builds, newest first
      responses:
        "200":
          description: The builds.
          content:
            application/json:
              schema:
                type: object
                required: [builds]
                properties: {builds: {type: array, items: {$ref: "#/components/schemas/Build"}}}
        "401": {$ref: "#/components/responses/NoToken"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
    post:
      operationId: addBuild
      tags: [builds]
      summary: Store an engine module, or a page build's manifest (storage.md)
      description: Needs the role developer. The recordings that were waiting for this build are rerun.
      parameters:
        - {name: revision, in: query, description: The commit that it was built from., schema: {type: string}}
        - {name: committed, in: query, description: That commit's time., schema: {type: string, format: date-time}}
      requestBody: {required: true, content: {application/wasm: {}, application/json: {}}}
      responses:
        "200":
          description: It was there already.
          content: {application/json: {schema: {$ref: "#/components/schemas/Addition"}}}
        "201":
          description: Stored.
          content: {application/json: {schema: {$ref: "#/components/schemas/Addition"}}}
        "202":
          description: A page build is not stored yet. Send each missing content to `/api/v1/files/{digest}`, and ask again.
          content:
            application/json:
              schema:
                type: object
                required: [missing]
                properties: {missing: {type: array, items: {$ref: "#/components/schemas/FileDigest"}}}
        "400": {$ref: "#/components/responses/Refused"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": &readOnly
          description: The role is too low, or a browser sent this from another site's page.
          content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
        "409":
          description: A page build's game has the name of a module's.
          content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
        "413": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/v1/builds/{id}/files:
    post:
      operationId: addFiles
      tags: [builds]
      summary: Give a build the files of its page
      description: Needs the role developer. Send each content that the answer lists as missing to `/api/v1/files/{digest}`, and ask again.
      parameters: [{name: id, in: path, required: true, schema: {$ref: "#/components/schemas/BuildName"}}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [files]
              properties:
                release: {type: string, description: "The release that the files are for; without it, any that has none of its own."}
                replace: {type: boolean, description: Removes the files that the build had for that release.}
                files:
                  type: object
                  description: Each file's digest, by its path in the deployed folder.
                  additionalProperties: {$ref: "#/components/schemas/FileDigest"}
      responses:
        "200":
          description: The files are added, unless some contents are missing.
          content:
            application/json:
              schema:
                type: object
                required: [missing, changed]
                properties:
                  missing: {type: array, items: {$ref: "#/components/schemas/FileDigest"}}
                  changed: {type: boolean, description: The build's files are other than before.}
        "400": {$ref: "#/components/responses/Refused"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": *readOnly
        "404": {$ref: "#/components/responses/Refused"}
        "409":
          description: The build has other contents under one of the paths.
          content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
        "413": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/v1/files/{digest}:
    parameters: [{name: digest, in: path, required: true, schema: {$ref: "#/components/schemas/FileDigest"}}]
    get:
      operationId: getFileContent
      tags: [builds]
      summary: The content of a build's file, as an attachment
      responses:
        "200": {description: The content., content: {application/octet-stream: {}}}
        "401": {$ref: "#/components/responses/NoToken"}
        "404": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
    put:
      operationId: addFileContent
      tags: [builds]
      summary: Store the content of a build's file
      description: Needs the role developer.
      requestBody: {content: {application/octet-stream: {}}}
      responses:
        "204": {description: "Stored, or there already."}
        "400": {$ref: "#/components/responses/Refused"}
        "401": {$ref: "#/components/responses/NoToken"}
        "403": *readOnly
        "413": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}
  /api/v1/builds/{id}:
    get:
      operationId: getBuild
      tags: [builds]
      summary: A build's module, or a page build's manifest
      parameters: [{name: id, in: path, required: true, schema: {$ref: "#/components/schemas/BuildName"}}]
      responses:
        "200": {description: The build., content: {application/wasm: {}, application/json: {}}}
        "401": {$ref: "#/components/responses/NoToken"}
        "404": {$ref: "#/components/responses/Refused"}
        "429": {$ref: "#/components/responses/TooMany"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /dashboard/export/turns.csv:
    parameters: &download
      - $ref: "#/components/parameters/game"
      - $ref: "#/components/parameters/level"
      - $ref: "#/components/parameters/revision"
      - $ref: "#/components/parameters/buildPrefix"
      - $ref: "#/components/parameters/from"
      - $ref: "#/components/parameters/to"
      - $ref: "#/components/parameters/tz"
      - $ref: "#/components/parameters/device"
      - $ref: "#/components/parameters/players"
      - $ref: "#/components/parameters/checked"
      - $ref: "#/components/parameters/environment"
      - $ref: "#/components/parameters/listFilter"
      - $ref: "#/components/parameters/versus"
      - $ref: "#/components/parameters/counted"
      - $ref: "#/components/parameters/bom"
    get:
      operationId: exportTurnsAsCSV
      tags: [downloads]
      summary: A row for each verified turn, with the columns in export.md
      responses:
        "200": {description: A stream., content: {text/csv: {}}}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/export/turns.parquet:
    parameters: *download
    get:
      operationId: exportTurnsAsParquet
      tags: [downloads]
      summary: The same rows as Parquet
      responses:
        "200": {description: A stream., content: {application/vnd.apache.parquet: {}}}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/export/games.csv:
    parameters: *download
    get:
      operationId: exportGamesAsCSV
      tags: [downloads]
      summary: A row for each verified game, with the columns in export.md
      responses:
        "200": {description: A stream., content: {text/csv: {}}}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/export/games.parquet:
    parameters: *download
    get:
      operationId: exportGamesAsParquet
      tags: [downloads]
      summary: The same rows as Parquet
      responses:
        "200": {description: A stream., content: {application/vnd.apache.parquet: {}}}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/export/recordings.jsonl:
    parameters: *download
    get:
      operationId: exportRecordings
      tags: [downloads]
      summary: The selected recordings, each after a `meta` line with its date
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/explore/rows.csv:
    parameters: *selection
    get:
      operationId: downloadMatches
      tags: [downloads]
      summary: A row for each turn, game or event that meets a chart's condition
      parameters: [*count, *where, *groupBy, *measure]
      responses:
        "200": {description: A stream., content: {text/csv: {}}}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/explore/figures.csv:
    parameters: *selection
    get:
      operationId: downloadFigures
      tags: [downloads]
      summary: An answer's figures
      parameters: [*kind, *count, *where, *groupBy, *measure, *step]
      responses:
        "200": {description: "A row for each group, step, or cohort and day.", content: {text/csv: {}}}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/recordings/{id}/recording.jsonl:
    get:
      operationId: downloadRecording
      tags: [downloads]
      summary: A recording as an attachment
      parameters: [{$ref: "#/components/parameters/recording"}]
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/recordings/{id}/test.go:
    parameters: [{$ref: "#/components/parameters/recording"}]
    get:
      operationId: downloadTest
      tags: [downloads]
      summary: A recording as a Go test
      parameters: &test
        - {name: shrink, in: query, description: Any value cuts it down to the fewest inputs that fail., schema: {type: string}}
        - {name: build, in: query, description: A build to compare with in place of the current one., schema: {type: string}}
        - {name: right, in: query, description: "`engine` expects what that other build does.", schema: {type: string}}
        - {name: turn, in: query, description: The turn whose right result is stated., schema: {type: integer, minimum: 1}}
        - {name: landed, in: query, description: "Where it should land, such as `6,2`.", schema: {type: string}}
        - {name: popped, in: query, schema: {type: integer, minimum: 0}}
        - {name: fallen, in: query, schema: {type: integer, minimum: 0}}
      responses:
        "200": {$ref: "#/components/responses/Test"}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/recordings/{id}/test.mjs:
    parameters: [{$ref: "#/components/parameters/recording"}]
    get:
      operationId: downloadPageTest
      tags: [downloads]
      summary: A page game as a Node test
      parameters: &pageTest
        - {name: field, in: query, description: A field of the state., schema: {type: string}}
        - {name: value, in: query, description: "Its right value, as JSON or a text.", schema: {type: string}}
        - {name: tick, in: query, description: When it should have that value., schema: {type: integer, minimum: 0}}
      responses:
        "200": {$ref: "#/components/responses/Test"}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/open/test.go:
    post:
      operationId: fileAsTest
      tags: [downloads]
      summary: A recording file as a Go test
      description: Stores nothing, so either token will do.
      parameters: *test
      requestBody: &file
        required: true
        content:
          multipart/form-data:
            schema:
              type: object
              properties:
                file: {type: string, format: binary}
                text: {type: string, description: "The recording's lines, in place of `file`."}
      responses:
        "200": {$ref: "#/components/responses/Test"}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/open/test.mjs:
    post:
      operationId: fileAsPageTest
      tags: [downloads]
      summary: A page game's file as a Node test
      description: Stores nothing, so either token will do.
      parameters: *pageTest
      requestBody: *file
      responses:
        "200": {$ref: "#/components/responses/Test"}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/recordings/{id}/until:
    parameters: [{$ref: "#/components/parameters/recording"}]
    get:
      operationId: runUntil
      tags: [viewer]
      summary: The nearest frame at which a condition holds
      parameters: &until
        - {name: where, in: query, description: The condition., schema: {type: string}}
        - {name: tick, in: query, description: Where to start., schema: {type: integer, minimum: 0}}
        - {name: turn, in: query, description: "The turn in view, if several share that tick.", schema: {type: integer, minimum: 0}}
        - {name: back, in: query, description: Any value searches backwards., schema: {type: string}}
        - {name: "on", in: query, description: "A build's whole name, in place of the recording's own.", schema: {type: string}}
      responses: &stop
        "200":
          description: The frame, or null if there is none. It has a turn if the condition is about turns.
          content:
            application/json:
              schema: {type: object, nullable: true, required: [tick], properties: {tick: {type: integer}, turn: {type: integer}}}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/open/until:
    post:
      operationId: runFileUntil
      tags: [viewer]
      summary: The same for a recording file
      description: Stores nothing, so either token will do.
      parameters: *until
      requestBody: *file
      responses: *stop
  /dashboard/reports/{id}/picture:
    get:
      operationId: getPicture
      tags: [downloads]
      summary: The capture of the canvas in a player's report
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        "200": {description: The picture., content: {image/jpeg: {}, image/png: {}}}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/builds/{build}.wasm:
    get:
      operationId: downloadBuild
      tags: [downloads]
      summary: A build's module, compressed if the client takes that
      parameters: [{$ref: "#/components/parameters/build"}]
      responses:
        "200": {$ref: "#/components/responses/Module"}
        default: {$ref: "#/components/responses/Page"}
  /share/{token}/recording.jsonl:
    get:
      operationId: downloadSharedRecording
      tags: [downloads]
      summary: A shared recording, without the player's text or device details
      security: []
      parameters: [{$ref: "#/components/parameters/share"}]
      responses:
        "200": {$ref: "#/components/responses/Lines"}
        default: {$ref: "#/components/responses/Page"}
  /share/{token}/{build}.wasm:
    get:
      operationId: downloadSharedBuild
      tags: [downloads]
      summary: The module of a shared recording's build, or of the current one
      security: []
      parameters: [{$ref: "#/components/parameters/share"}, {$ref: "#/components/parameters/build"}]
      responses:
        "200": {$ref: "#/components/responses/Module"}
        default: {$ref: "#/components/responses/Page"}

  /dashboard/sign-in:
    get:
      operationId: signInByLink
      tags: [access]
      summary: Exchange a token for a cookie
      security: []
      parameters:
        - {name: token, in: query, description: "Without it, the answer is the form.", schema: {type: string}}
        - {name: link, in: query, description: "A personal link's secret. The answer is a form that posts it.", schema: {type: string}}
        - {name: next, in: query, description: The dashboard page to go on to., schema: {type: string}}
      responses:
        "303": {$ref: "#/components/responses/Cookie"}
        default: {$ref: "#/components/responses/Page"}
    post:
      operationId: signIn
      tags: [access]
      summary: The same for a token or a personal link, with it out of the address
      security: []
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {type: object, properties: {token: {type: string, nullable: true}, link: {type: string, nullable: true}, next: {type: string}}}
      responses:
        "303": {$ref: "#/components/responses/Cookie"}
        "403": {description: A browser sent this from another site's page.}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/sign-in/oidc:
    get:
      operationId: beginSingleSignOn
      tags: [access]
      summary: Go to the OpenID Connect provider
      security: []
      parameters: [{name: next, in: query, description: The dashboard page to come back to., schema: {type: string}}]
      responses:
        "303": {description: A redirect to the provider.}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/sign-in/oidc/callback:
    get:
      operationId: endSingleSignOn
      tags: [access]
      summary: The address to register with the provider
      security: []
      parameters: [{name: code, in: query, schema: {type: string}}, {name: state, in: query, schema: {type: string}}]
      responses:
        "303": {$ref: "#/components/responses/Cookie"}
        default: {$ref: "#/components/responses/Page"}
  /dashboard/sign-out:
    post:
      operationId: signOut
      tags: [access]
      summary: End the session
      security: []
      responses:
        "303": {$ref: "#/components/responses/Cookie"}
        "403": {description: A browser sent this from another site's page.}

  /healthz:
    get:
      operationId: checkHealth
      tags: [operations]
      summary: Whether the database can be read and took its last write
      description: It also answers outside the base path.
      security: []
      responses:
        "200":
          description: All is well.
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {type: string, enum: [ok]}}}
        "503": {$ref: "#/components/responses/Unavailable"}
  /metrics:
    get:
      operationId: getMetrics
      tags: [operations]
      summary: Prometheus metrics
      responses:
        "200": {description: The metrics in operations.md., content: {text/plain: {}}}
        "401": {$ref: "#/components/responses/NoToken"}
        "429": {$ref: "#/components/responses/TooMany"}
  /version.json:
    get:
      operationId: getVersion
      tags: [operations]
      summary: What players are being served
      security: []
      responses:
        "200":
          description: The version of the pages, and the engine build.
          content:
            application/json:
              schema:
                type: object
                required: [release, build]
                properties: {release: {type: string}, build: {$ref: "#/components/schemas/BuildName"}}

  /recorder.js:
    get:
      operationId: getRecorder
      tags: [scripts]
      summary: The recorder, an ES module (recorder.md)
      security: []
      responses: {"200": {$ref: "#/components/responses/File"}}
  /recorder.js.map:
    get:
      operationId: getRecorderSourceMap
      tags: [scripts]
      summary: The recorder's source map
      security: []
      responses: {"200": {$ref: "#/components/responses/File"}}
  /recorder.d.ts:
    get:
      operationId: getRecorderTypes
      tags: [scripts]
      summary: The recorder's types
      security: []
      responses: {"200": {$ref: "#/components/responses/File"}}
  /host/{file}:
    get:
      operationId: getHostScript
      tags: [scripts]
      summary: "`game.js`, which runs and records a module (your-game.md), and its imports"
      security: []
      parameters: [{$ref: "#/components/parameters/file"}]
      responses: {"200": {$ref: "#/components/responses/File"}}
  /engine/{file}:
    get:
      operationId: getEngineFile
      tags: [scripts]
      summary: The scripts that load a module, and the module of any release of Tidemark's own pages as `BUILD.wasm`
      security: []
      parameters: [{$ref: "#/components/parameters/file"}]
      responses: {"200": {$ref: "#/components/responses/File"}}

  /static/{file}:
    get:
      operationId: getGameAsset
      tags: [assets]
      summary: The games' scripts, styles and icons, of any recent release (architecture.md)
      security: []
      parameters: [{$ref: "#/components/parameters/file"}]
      responses: {"200": {$ref: "#/components/responses/File"}}
  /dashboard/static/{file}:
    get:
      operationId: getDashboardAsset
      tags: [assets]
      summary: The dashboard's scripts and styles, of any recent release
      security: []
      parameters: [{$ref: "#/components/parameters/file"}]
      responses: {"200": {$ref: "#/components/responses/File"}}
  /frames/{pass}/{file}:
    get:
      operationId: getFramedFile
      tags: [assets]
      summary: A build's file, for the viewer's fenced frame (page-games.md)
      security: []
      parameters:
        - {name: pass, in: path, required: true, description: "The viewer's page has it, and it expires.", schema: {type: string}}
        - $ref: "#/components/parameters/file"
      responses:
        "200": {$ref: "#/components/responses/File"}
        "403": {description: It was opened as a page., content: {text/plain: {}}}
        "404": {description: "The pass has expired, or there is no such file.", content: {text/plain: {}}}
  /manifest.webmanifest:
    get:
      operationId: getManifest
      tags: [assets]
      summary: The web app manifest
      security: []
      responses: {"200": {$ref: "#/components/responses/File"}}
  /service-worker.js:
    get:
      operationId: getServiceWorker
      tags: [assets]
      summary: The worker that lets the games be played offline
      security: []
      responses: {"200": {$ref: "#/components/responses/File"}}
  /service-worker.js.map:
    get:
      operationId: getServiceWorkerSourceMap
      tags: [assets]
      summary: The worker's source map
      security: []
      responses: {"200": {$ref: "#/components/responses/File"}}
  /offline.json:
    get:
      operationId: getOfflineIndex
      tags: [assets]
      summary: The files that the worker caches, with the pages' HTML
      security: []
      responses: {"200": {$ref: "#/components/responses/File"}}

  /dashboard/lab/check:
    post:
      operationId: checkLevel
      tags: [lab]
      summary: Read a level, for the lab's editor
      description: Stores nothing, so either token will do.
      parameters: [{$ref: "#/components/parameters/game"}]
      requestBody: {required: true, content: {text/plain: {}}}
      responses:
        "200": {description: "The level and its picture, or its `fault`.", content: {application/json: {}}}
        default: {$ref: "#/components/responses/Page"}

  /dashboard/lab/draft:
    post:
      operationId: saveDraft
      tags: [lab]
      summary: Save a level's draft, for the lab's editor
      parameters:
        - {$ref: "#/components/parameters/game"}
        - {$ref: "#/components/parameters/level"}
        - {name: base, in: query, description: The version that the text was made from., schema: {type: integer}}
      requestBody: {description: An empty one gives the draft up., content: {text/plain: {}}}
      responses:
        "200": {description: "The `draft` as it then stands. With `conflict`, it is somebody else's and nothing was saved.", content: {application/json: {}}}
        default: {$ref: "#/components/responses/Page"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer, description: A named token or a shared one. team.md has their roles.}
    cookie: {type: apiKey, in: cookie, name: tidemark, description: From signing in.}

  parameters:
    recording: {name: id, in: path, required: true, schema: {type: string, pattern: "^[0-9a-fA-F]{32}$"}}
    build: {name: build, in: path, required: true, schema: {$ref: "#/components/schemas/BuildName"}}
    share: {name: token, in: path, required: true, description: The secret of a share link., schema: {type: string}}
    file: {name: file, in: path, required: true, description: It may hold slashes., schema: {type: string}}
    game: {name: game, in: query, schema: {type: string}, example: marshfall}
    level: {name: level, in: query, description: A level's name in any letter case., schema: {type: string}}
    revision: {name: revision, in: query, description: The digest of a level's content., schema: {type: string}}
    buildPrefix: {name: build, in: query, description: A build's name or its first digits., schema: {type: string}}
    from: {name: from, in: query, description: The first day., schema: {type: string, format: date}}
    to: {name: to, in: query, description: The last day., schema: {type: string, format: date}}
    tz: {name: tz, in: query, description: The zone of the days., schema: {type: string, default: UTC}, example: Europe/London}
    device: {name: device, in: query, schema: {type: string, enum: [phone, tablet, desktop, unknown]}}
    players:
      name: players
      in: query
      description: >-
        `people`, `bots`, `all` or one bot's name. Without it, the figures are of people if any have played, and
        otherwise of all; an export is of all.
      schema: {type: string}
    checked:
      name: checked
      in: query
      description: "`no` chooses the page games that no rerun has checked. Without it, the figures are of those only if there are no others."
      schema: {type: string, enum: ["yes", "no", all]}
    environment: {name: environment, in: query, description: "A name, or `all`.", schema: {type: string, default: production}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 500, default: 50}}
    listFilter:
      name: filter
      in: query
      description: The filters of the Games and Turns pages, each as a parameter of its own. analytics.md lists them.
      schema: {type: object, additionalProperties: {type: string}}
      example: {outcome: lost, turn: 10..19}
    versus:
      name: versus
      in: query
      description: A second selection, as parameters that begin with `b.`. Rows then end with a column that is A or B.
      schema: {type: object, additionalProperties: {type: string}}
      example: {b.device: desktop}
    counted: {name: counted, in: query, description: Only the games that the charts count., schema: {type: integer, enum: [1]}}
    bom: {name: bom, in: query, description: Begins CSV with a byte-order mark for Excel., schema: {type: integer, enum: [1]}}

  responses:
    Refused:
      description: "`error` names the cause."
      content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
    NoToken:
      description: No token, or a wrong one.
      content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
    TooMany:
      description: Too many uploads or wrong tokens. Wait for `Retry-After`.
      headers: {Retry-After: {$ref: "#/components/headers/Retry-After"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
    Unavailable:
      description: The database is down, or its disk is full. Wait for `Retry-After`.
      headers: {Retry-After: {$ref: "#/components/headers/Retry-After"}}
      content: {application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
    Page:
      description: A page that says why not. With 401 it asks for a token; a bearer token's 429 is JSON.
      content: {text/html: {}, application/json: {schema: {$ref: "#/components/schemas/Refusal"}}}
    Cookie:
      description: A redirect into the dashboard.
      headers: {Set-Cookie: {required: true, schema: {type: string}}}
    Lines: {description: JSON Lines as in recordings.md., content: {application/jsonl: {}}}
    Module: {description: The module., content: {application/wasm: {}}}
    Test: {description: Its source., content: {text/plain: {}}}
    File: {description: The file., content: {"*/*": {}}}

  headers:
    Retry-After: {required: true, description: Seconds., schema: {type: integer}}

  schemas:
    Refusal:
      type: object
      required: [error]
      properties:
        error: {type: string, description: A sentence that names the cause.}
        line: {type: integer, description: "The line at fault in an upload's body, from 1."}
    Have:
      type: object
      required: [have]
      properties: {have: {type: integer, minimum: 0, description: The last line that is stored. The start line is 0.}}
    Standings:
      type: object
      required: [players, entries, around]
      properties:
        players: {type: integer}
        entries: {type: array, description: Best first., items: {$ref: "#/components/schemas/Entry"}}
        around: {type: array, description: "The player's own, with two on each side. Empty if they have none.", items: {$ref: "#/components/schemas/Entry"}}
    Entry:
      type: object
      required: [id, place, name, score]
      properties:
        id: {type: integer}
        place: {type: integer, description: Equal scores share one.}
        name: {type: string}
        score: {type: integer}
        entered: {type: string, format: date-time}
        watchable: {type: boolean, description: False for a daily game until its day is over.}
        own: {type: boolean}
    Next: {type: string, nullable: true, description: "The query of the following page, with its question mark."}
    Recording:
      type: object
      description: A text that the recording lacks is empty. Those from `verdict` on are the last rerun's.
      required: [id, game, seed, environment, user, received, verdict, outcome]
      properties:
        id: {type: string}
        game: {type: string}
        level: {type: string}
        seed: {type: string}
        build: {type: string}
        release: {type: string}
        environment: {type: string}
        player: {type: string}
        user: {type: string, description: The client's word.}
        bot: {type: string}
        sandbox: {type: string}
        device: {type: string}
        browser: {type: string}
        received: {type: string, format: date-time}
        updated: {type: string, format: date-time}
        reports: {type: integer}
        verdict: {type: string, enum: [pending, verified, diverged, broken, unchecked]}
        cause: {type: string, description: Why it is not verified.}
        outcome: {type: string}
        turns: {type: integer}
        score: {type: integer}
        ticks: {type: integer}
    Status: {type: string, enum: [open, resolved, ignored]}
    Kind: {type: string, enum: [panic, script, load, invariant, watch, divergence, report, overflow]}
    Problem:
      type: object
      required: [id, title, kind, environment, status, recordings, players]
      properties:
        id: {type: integer}
        title: {type: string}
        kind: {$ref: "#/components/schemas/Kind"}
        game: {type: string, description: Empty if the cause is no one game's.}
        place: {type: string, description: The function and file that threw.}
        environment: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        reopened: {type: boolean}
        assignee: {type: object, nullable: true, properties: {id: {type: integer}, name: {type: string}}}
        recordings: {type: integer}
        players: {type: integer}
        first_seen: {type: string, format: date-time}
        last_seen: {type: string, format: date-time}
        examples: {type: array, items: {type: string}, description: The ids of its ten newest recordings. A list leaves it out.}
    BuildName: {type: string, pattern: "^[0-9a-f]{64}$", description: The SHA-256 of a module or of a manifest.}
    FileDigest: {type: string, pattern: "^[0-9a-f]{64}$", description: The SHA-256 of a file's content.}
    Build:
      type: object
      required: [build, games, bytes, added]
      properties:
        build: {$ref: "#/components/schemas/BuildName"}
        games: {type: array, items: {type: string}}
        page: {type: boolean, description: There if it is a page build.}
        bytes: {type: integer}
        added: {type: string, format: date-time}
        revision: {type: string}
        committed: {type: string, format: date-time}
    Addition:
      allOf:
        - $ref: "#/components/schemas/Build"
        - {type: object, required: [new], properties: {new: {type: boolean}}}

    Analytics:
      description: The fields from `survival` on are there only if a game is named.
      allOf:
        - $ref: "#/components/schemas/Totals"
        - type: object
          required: [selection, left_out, idle_minutes, players, days, by_game, figures]
          properties:
            selection: {$ref: "#/components/schemas/Selection"}
            left_out:
              type: object
              description: Games in the selection that are not counted.
              properties:
                diverged: {type: integer}
                broken: {type: integer}
                unchecked: {type: integer}
                sandbox: {type: integer, description: Played in the lab or in a take-over.}
                other_players: {type: integer, description: Left out by `players` alone.}
            upgrading: {type: boolean, description: "There if games from before an upgrade lack their turn tables, so that heatmaps and days outside UTC are not complete yet."}
            idle_minutes: {type: integer, description: A game with no end line is abandoned after so long.}
            players:
              type: object
              properties:
                count: {type: integer}
                returning: {type: integer, description: Played on more than one day.}
                sample_share: {type: number, description: The share of players looked at. At 1 the counts are exact.}
                sampled: {type: integer}
            days:
              type: array
              items:
                allOf:
                  - $ref: "#/components/schemas/Totals"
                  - properties: {date: {type: string, format: date}, players: {type: integer}, returning: {type: integer}}
            by_game:
              type: array
              items: {allOf: [{$ref: "#/components/schemas/Totals"}, {properties: {game: {type: string}}}]}
            figures:
              type: array
              items: {allOf: [{$ref: "#/components/schemas/Measure"}, {$ref: "#/components/schemas/Estimate"}]}
            versus: {$ref: "#/components/schemas/Versus"}
            survival: {$ref: "#/components/schemas/Survival"}
            signs: {type: array, items: {$ref: "#/components/schemas/Sign"}}
            heatmap: {$ref: "#/components/schemas/Heatmap"}
            by_fact: {$ref: "#/components/schemas/Facts"}
            by_level: {$ref: "#/components/schemas/Levels"}
            quality: {$ref: "#/components/schemas/Quality"}
            frame_times: {type: array, items: {$ref: "#/components/schemas/FrameTimes"}}
    Answer:
      type: object
      required: [question, progress, coverage, gaps]
      properties:
        question:
          type: object
          description: The question as it was understood.
          properties:
            kind: {type: string}
            selection: {$ref: "#/components/schemas/Selection"}
            count: {type: string}
            where: {type: string}
            group_by: {type: string}
            measure: {type: string}
            steps: {type: array, items: {type: string}}
        progress:
          type: object
          properties:
            complete: {type: boolean}
            read: {type: integer, description: The recordings that were looked at.}
            total: {type: integer}
            held: {type: boolean, description: It was waiting for the verifier.}
        coverage:
          type: object
          description: The games that the answer is of.
          properties:
            games: {type: integer}
            turns: {type: integer}
            unchecked: {type: integer, description: Those of them that no rerun has checked.}
            rerun: {type: integer, description: Those that were rerun for their state.}
            left_out: {type: integer, description: "Others, which are not verified or were played in a sandbox."}
            pending: {type: integer, description: "Others, which have yet to get a turn table."}
        reads_state: {type: boolean}
        reads_events: {type: boolean, description: It rests on what clients say.}
        gaps:
          type: array
          description: The causes of unknown values.
          items:
            type: object
            properties:
              in: {type: string, description: "The parameter, such as `where` or `step 2`."}
              cause: {type: string}
              count: {type: integer}
              builds: {type: array, items: {type: string}}
        chart:
          type: object
          properties:
            statistic: {type: string, enum: [count, players, share, mean, sum, min, max, percentile]}
            percent: {type: integer}
            of: {type: string, description: The expression that the statistic is of.}
            matches: {$ref: "#/components/schemas/Tally"}
            unknown: {$ref: "#/components/schemas/Tally"}
            share: {$ref: "#/components/schemas/Estimate"}
            players: {$ref: "#/components/schemas/Estimate"}
            total: {$ref: "#/components/schemas/Group"}
            groups: {type: array, items: {$ref: "#/components/schemas/Group"}}
        funnel:
          type: object
          properties:
            sample_share: &sampleShare {type: number, description: "The share of all players that the counts are of."}
            steps:
              type: array
              items:
                type: object
                properties:
                  condition: {type: string}
                  reached: {$ref: "#/components/schemas/Tally"}
                  dropped: {$ref: "#/components/schemas/Tally"}
                  unknown: {$ref: "#/components/schemas/Tally"}
                  of_first: {$ref: "#/components/schemas/Estimate"}
                  of_previous: {$ref: "#/components/schemas/Estimate"}
        cohorts:
          type: object
          properties:
            sample_share: *sampleShare
            totals: {type: array, items: {$ref: "#/components/schemas/Cohort"}}
            days: {type: array, items: {$ref: "#/components/schemas/Cohort"}}
        list:
          type: object
          description: What is behind one mark.
          properties:
            count: {type: integer}
            rows:
              type: array
              description: The newest 200.
              items:
                type: object
                required: [recording, tick]
                properties:
                  recording: {type: string}
                  turn: {type: integer}
                  tick: {type: integer}
                  event: {type: string}
                  group: {}
                  value: {}
                  received: {type: string, format: date-time}
                  level: {type: string}
                  outcome: {type: string}
                  bot: {type: string}
    Tally:
      type: object
      properties:
        count: {type: integer}
        mark: {type: string, description: Give it as `mark` to list them.}
    Group:
      type: object
      properties:
        label: {type: string}
        key: {nullable: true, description: "The grouping's value, or null for a band, `(other)` or `(unknown)`."}
        low: {type: number, description: The least value of a band.}
        high: {type: number, description: The least of the next.}
        matches: {type: integer}
        figure: {$ref: "#/components/schemas/Estimate"}
        behind: {$ref: "#/components/schemas/Tally"}
    Cohort:
      type: object
      properties:
        day: {type: string, description: "The first day, or empty for all."}
        side: {type: string, enum: [all, met, unmet, unknown]}
        players: {$ref: "#/components/schemas/Tally"}
        returns:
          type: array
          items:
            type: object
            properties:
              day: {type: integer}
              share: {$ref: "#/components/schemas/Estimate"}
              back: {$ref: "#/components/schemas/Tally"}
    Selection:
      type: object
      description: The parameters as they were understood. An empty one chooses all.
      additionalProperties: {type: string}
    Totals:
      type: object
      required: [games, turns, ticks, score, outcomes]
      properties:
        games: {type: integer}
        turns: {type: integer}
        ticks: {type: integer}
        score: {type: integer}
        outcomes: {$ref: "#/components/schemas/Outcomes"}
    Outcomes:
      type: object
      properties:
        won: {type: integer}
        lost: {type: integer}
        quit: {type: integer}
        crashed: {type: integer}
        abandoned: {type: integer}
        playing: {type: integer}
    Measure:
      type: object
      required: [name, title]
      properties:
        name: {type: string}
        title: {type: string}
        unit: {type: string}
        share: {type: boolean, description: Its values run from 0 to 1.}
        per: {type: string, description: "What it is a mean over: `game`, `turn` or `chance`."}
    Estimate:
      type: object
      required: [value, of, interval]
      properties:
        value: {type: number}
        of: {type: integer, description: How many games or turns it is of.}
        interval:
          type: object
          nullable: true
          description: Null if there are too few players for one.
          properties: {low: {type: number}, high: {type: number}}
    Mean: {type: object, description: "`sum` divided by `of`.", properties: {sum: {type: integer}, of: {type: integer}}}
    Versus:
      description: The second selection, if one is given.
      allOf:
        - $ref: "#/components/schemas/Totals"
        - properties:
            selection: {$ref: "#/components/schemas/Selection"}
            contrasts:
              type: array
              items:
                allOf:
                  - $ref: "#/components/schemas/Measure"
                  - description: "`change` is `b` less `a`."
                    properties:
                      a: {$ref: "#/components/schemas/Estimate"}
                      b: {$ref: "#/components/schemas/Estimate"}
                      change: {$ref: "#/components/schemas/Estimate"}
    Survival:
      type: object
      properties:
        by_turn: {type: array, items: {$ref: "#/components/schemas/Stop"}}
        by_second: {type: array, items: {$ref: "#/components/schemas/Stop"}}
        danger:
          type: array
          items: {properties: {from: {type: integer}, to: {type: integer}, turns: {type: integer}, mean: {type: number}}}
    Stop:
      type: object
      description: The games that stopped at lengths from `from` to `to`.
      properties:
        from: {type: integer}
        to: {type: integer}
        outcomes: {$ref: "#/components/schemas/Outcomes"}
        going: {type: number, description: "The share that go on beyond `to`, as a Kaplan–Meier estimate."}
    Sign:
      type: object
      description: Something's share of the last turns before a loss, and of the other turns.
      properties:
        fact: {type: string}
        title: {type: string}
        label: {type: string}
        unit: {type: string}
        where: {type: string}
        last: {$ref: "#/components/schemas/Mean"}
        other: {$ref: "#/components/schemas/Mean"}
    LevelName:
      type: object
      properties:
        level: {type: string}
        revision: {type: string}
        first_played: {type: string, format: date-time}
        status: {type: string, enum: [live, on trial, retired], description: Absent if it was never published and is not the newest build's.}
    Heatmap:
      nullable: true
      description: Of one level. Null if nobody has played.
      allOf:
        - $ref: "#/components/schemas/LevelName"
        - properties:
            games: {type: integer}
            turns: {type: integer}
            shape: {type: string, enum: [board, track, area, places]}
            spots:
              type: array
              items:
                properties:
                  spot: {type: integer}
                  name: {type: string}
                  counts: {type: array, items: {type: integer}, description: "Landed, popped, fallen, wasted and last."}
            aims:
              type: array
              items:
                properties:
                  degrees: {type: integer}
                  shots_by_bounces: {type: array, items: {type: integer}, description: "With none, one and more."}
    Facts:
      type: object
      properties:
        measures:
          type: array
          items: {allOf: [{$ref: "#/components/schemas/Measure"}, {properties: {fact: {type: string}, text: {type: string}}}]}
        facts:
          type: array
          items:
            properties:
              name: {type: string}
              title: {type: string}
              unit: {type: string}
              bands:
                type: array
                items:
                  properties:
                    label: {type: string}
                    from: {type: string}
                    where: {type: string}
                    turns: {type: integer}
                    means: {type: object, additionalProperties: {$ref: "#/components/schemas/Mean"}}
    Levels:
      type: object
      properties:
        bot: {type: string, description: The bot whose games are under `bots`.}
        endless: {type: boolean, description: "No level here can be won, so they are judged by how long games last."}
        levels:
          type: array
          items:
            allOf:
              - $ref: "#/components/schemas/LevelName"
              - properties:
                  people: {$ref: "#/components/schemas/Funnel"}
                  bots: {$ref: "#/components/schemas/Funnel"}
                  endless: {type: boolean, description: It cannot be won.}
    Funnel:
      allOf:
        - $ref: "#/components/schemas/Totals"
        - properties:
            attempts_per_win: {type: number, description: 0 if there is no win.}
            win_rate: {$ref: "#/components/schemas/Estimate"}
            mean_turns: {$ref: "#/components/schemas/Estimate"}
            peak_danger: {$ref: "#/components/schemas/Estimate"}
            quality: {$ref: "#/components/schemas/Quality"}
            flag: {type: string, enum: [too hard, too easy], description: The level breaks the difficulty curve.}
            expected: {type: number, description: "With a flag, the win rate or the turns of the levels around it."}
    Quality:
      type: object
      description: A sample of turns, set against the best shot. A chance is a turn whose best shot would have scored.
      properties:
        judged: {type: integer}
        chances: {type: integer}
        taken: {type: integer}
        points_taken: {type: integer}
        points_offered: {type: integer}
        taken_rate: {$ref: "#/components/schemas/Estimate"}
    FrameTimes:
      type: object
      properties:
        device: {type: string}
        release: {type: string}
        other: {type: boolean, description: It stands for all the releases past the limit.}
        games: {type: integer}
        frames: {type: integer}
        p50_ms: {type: number}
        p95_ms: {type: number}
        long_frames: {type: integer}
