openapi: 3.1.0
info:
  title: samegear
  version: "1"
  summary: Stores GPU timings, and says whether a change really helped.
  description: |
    Times are nanoseconds; those that name a moment count from the run's start. What is not known
    is null, never 0. Ids are strings. Later releases may add members, routes and finding types.

    An unknown query parameter is an error. Every route needs a `Host` header that is loopback (on a
    shared daemon also any address, or a name from `--allow-host`), and refuses a foreign `Origin`,
    except that pages on loopback or named with `--allow-origin` may post batches and compare the
    runs that they created.

    A daemon started with `--access` answers 401 on every route without a token or a session. A
    token that may only read gets 403 from whatever would change stored data. While the access file
    cannot be read, the answer is 503.
  license: { name: MIT, identifier: MIT }
servers:
  - url: http://127.0.0.1:4327/api/v1
security: [{}, { token: [] }, { session: [] }]

paths:
  /health:
    get:
      operationId: health
      summary: The daemon's version, and where clients send
      responses:
        "200":
          description: It is running.
          content:
            application/json:
              schema:
                type: object
                required: [version, zmq]
                properties:
                  version: { type: string }
                  http_port:
                    type: integer
                    description: The port that it listens on. A client that asked another is behind a proxy or a tunnel.
                  zmq:
                    type: string
                    description: A socket on every address is named by the request's `Host`.
                    examples: ["tcp://127.0.0.1:4328"]
                  zmq_key:
                    type: string
                    pattern: "^[0-9a-f]{64}$"
                    description: A shared daemon's CURVE public key. Absent if it needs no keys.
        default: { $ref: "#/components/responses/Error" }

  /metrics:
    servers:
      - url: http://127.0.0.1:4327
    get:
      operationId: metrics
      summary: The daemon's health and the newest results, for Prometheus
      parameters:
        - { name: project, in: query, description: Only its results, schema: { type: string } }
        - { name: branch, in: query, description: Only its results, schema: { type: string } }
      responses:
        "200":
          description: Prometheus's text format, version 0.0.4
          content:
            text/plain: {}
        default: { $ref: "#/components/responses/Error" }

  /session:
    get:
      operationId: showSession
      summary: Who is asking, and what they may do
      responses:
        "200": { $ref: "#/components/responses/Visitor" }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: logIn
      summary: Exchange a token for the dashboard's cookie
      description: The session ends after 30 days, when the token is revoked, or at a restart.
      security: [{}, { token: [] }]
      responses:
        "200": { $ref: "#/components/responses/Visitor" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: logOut
      summary: End the cookie's session
      responses:
        "204": { description: It has ended. }
        default: { $ref: "#/components/responses/Error" }

  /batches:
    post:
      operationId: postBatches
      summary: The wire protocol, for clients that cannot reach ZeroMQ
      description: See "Over HTTP" in wire.md. A page can add only to runs that its origin created.
      requestBody:
        description: Up to 1,024 whole messages and 8 MiB, back to back, under any content type
        content:
          "*/*": {}
      responses:
        "200":
          description: The wire reply to each message, in order, once it is on disk or refused.
          content:
            application/octet-stream: {}
        default: { $ref: "#/components/responses/Error" }

  /runs:
    get:
      operationId: listRuns
      summary: Runs, newest first
      description: A run must match every filter.
      parameters:
        - $ref: "#/components/parameters/Fields"
        - { name: device, in: query, schema: { type: string }, description: "An id from /devices" }
        - { name: state, in: query, schema: { type: string }, description: A state's label }
        - { name: status, in: query, schema: { $ref: "#/components/schemas/Status" } }
        - { name: pinned, in: query, schema: { type: boolean } }
        - name: q
          in: query
          schema: { type: string }
          description: Text to find in the id, names, commit, device, tags or notes
        - name: limit
          in: query
          schema: { type: integer, minimum: 1, maximum: 1000, default: 100 }
        - { name: cursor, in: query, schema: { type: string }, description: The last page's `next` }
      responses:
        "200":
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [runs, next]
                properties:
                  runs: { type: array, items: { $ref: "#/components/schemas/ListedRun" } }
                  next: { type: [string, "null"], description: Null on the last page }
        default: { $ref: "#/components/responses/Error" }
    post:
      operationId: postRun
      summary: Import a file as a new run
      description: |
        The run is stored whole or not at all. Parameters override the file's fields. With `against`
        it is also checked, and the route takes the parameters of `POST /check`. An error that
        arises after the run is stored comes with its `id`.
      parameters:
        - name: Idempotency-Key
          in: header
          schema: { type: string, pattern: "^[ -~]{1,255}$" }
          description: |
            A post with the same key, file and fields gives the first one's run, for as long as that
            run exists. With another file or other fields it gets 409.
        - name: against
          in: query
          schema: { type: string }
          description: The baseline, as a selector such as a branch or a commit
        - name: allow_missing_baseline
          in: query
          schema: { type: boolean, default: false }
        - $ref: "#/components/parameters/FailOn"
        - $ref: "#/components/parameters/Threshold"
        - $ref: "#/components/parameters/Fields"
        - $ref: "#/components/parameters/ImportOptions"
      requestBody: { $ref: "#/components/requestBodies/File" }
      responses:
        "201": { $ref: "#/components/responses/Stored" }
        "422":
          description: Stored, and `fail_on` applies. The reply is as for 201, with `error` added.
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: showRun
      summary: A run with its figures, states and findings
      parameters:
        - $ref: "#/components/parameters/Top"
        - $ref: "#/components/parameters/Keep"
      responses:
        "200":
          description: The run, as far as it has arrived.
          content:
            application/json:
              schema:
                allOf:
                  - $ref: "#/components/schemas/DescribedRun"
                  - $ref: "#/components/schemas/Summary"
        default: { $ref: "#/components/responses/Error" }
    patch:
      operationId: editRun
      summary: Change a run's fields, tags or pin
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              description: Any run field by name. Null clears it. What is left out stays.
              properties:
                pinned: { type: boolean }
                tags: { type: array, items: { type: string }, description: Replaces them all }
                device: { type: object, additionalProperties: { type: [string, "null"] } }
                conditions: { type: object, additionalProperties: { type: [string, "null"] } }
              additionalProperties: { type: [string, boolean, integer, "null"] }
      responses:
        "200":
          description: The run as it is now.
          content:
            application/json: { schema: { $ref: "#/components/schemas/DescribedRun" } }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: deleteRun
      summary: Delete a run
      responses:
        "204": { description: It is gone. }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/head:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: runHead
      summary: A run as it is listed, with its warnings
      description: It never waits for the run to be analysed.
      responses:
        "200":
          description: The run.
          content:
            application/json: { schema: { $ref: "#/components/schemas/DescribedRun" } }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/export:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: exportRun
      summary: The run as a file, with every sample
      parameters:
        - { name: format, in: query, schema: { enum: [run, chrome, csv, ndjson], default: run } }
        - name: header
          in: query
          schema: { type: boolean, default: true }
          description: Whether CSV opens with the names of its columns
      responses:
        "200":
          description: |
            A run file, as in run.schema.json; posting it gives the same figures. Or Chrome trace
            JSON for Perfetto, which needs start times. Or a stream with a row for each sample, as
            in docs/export.md.
          content:
            application/json: { schema: { type: object } }
            text/csv: { schema: { type: string } }
            application/x-ndjson: { schema: { type: string } }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/shaders:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: runShaders
      summary: The run's shaders, by name
      responses:
        "200":
          description: Each has the members that were recorded.
          content:
            application/json:
              schema:
                type: object
                required: [shaders]
                properties:
                  shaders:
                    type: object
                    additionalProperties:
                      type: object
                      properties:
                        language: { type: string }
                        hash: { type: string }
                        source: { type: string }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/chart:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: runChart
      summary: The cost of each frame over the run, with probes and readings, reduced for a screen
      parameters:
        - name: series
          in: query
          explode: false
          schema: { type: array, items: { type: string }, maxItems: 8, default: [total] }
          description: Series ids, or `total` for the frame's GPU time
        - name: points
          in: query
          schema: { type: integer, minimum: 1, maximum: 4000, default: 1000 }
          description: At most. There are fewer where more would not fit in 1 MB.
        - $ref: "#/components/parameters/Arm"
        - $ref: "#/components/parameters/FromNs"
        - $ref: "#/components/parameters/ToNs"
        - $ref: "#/components/parameters/FromFrame"
        - $ref: "#/components/parameters/ToFrame"
      responses:
        "200":
          description: Columns with one value for each point.
          content:
            application/json: { schema: { $ref: "#/components/schemas/Chart" } }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/distribution:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: runDistribution
      summary: How a series' cost is distributed, and how it depends on state
      parameters:
        - $ref: "#/components/parameters/OneSeries"
        - $ref: "#/components/parameters/Bins"
        - $ref: "#/components/parameters/Arm"
        - $ref: "#/components/parameters/FromNs"
        - $ref: "#/components/parameters/ToNs"
        - $ref: "#/components/parameters/FromFrame"
        - $ref: "#/components/parameters/ToFrame"
      responses:
        "200":
          description: It has one side.
          content:
            application/json: { schema: { $ref: "#/components/schemas/Spread" } }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/timeline:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: runTimeline
      summary: The slices in a window of time, in rows for a flame chart
      description: Give `frame`, or times, or neither for the whole run.
      parameters:
        - { name: frame, in: query, schema: { type: integer, minimum: 0 } }
        - { name: from_ns, in: query, schema: { type: integer } }
        - { name: to_ns, in: query, schema: { type: integer } }
        - name: width
          in: query
          schema: { type: integer, minimum: 1, maximum: 8192, default: 1200 }
          description: In pixels. Slices shorter than two are merged.
      responses:
        "200":
          description: Every slice that reaches into the window.
          content:
            application/json: { schema: { $ref: "#/components/schemas/Timeline" } }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/search:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: searchRun
      summary: The timeline's slices whose names hold some text
      parameters:
        - name: q
          in: query
          required: true
          schema: { type: string, minLength: 1 }
          description: The case of A to Z does not matter
        - { name: from_ns, in: query, schema: { type: integer }, description: Where `hits` begin }
        - name: skip
          in: query
          schema: { type: integer, minimum: 0 }
          description: How many of the matches that start exactly at `from_ns` count as `before`
      responses:
        "200":
          description: Times are those of the timeline.
          content:
            application/json: { schema: { $ref: "#/components/schemas/Search" } }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}/states:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      operationId: postStates
      summary: Add a file's state readings to a run
      description: |
        They are joined by wall clock, so the run needs a `started_at`. The times of a file with no
        wall clock count from the run's start. It is refused if no reading lies within a minute of
        the run's samples.
      parameters: [{ $ref: "#/components/parameters/ImportOptions" }]
      requestBody: { $ref: "#/components/requestBodies/File" }
      responses:
        "200": { $ref: "#/components/responses/Stored" }
        default: { $ref: "#/components/responses/Error" }

  /backup:
    get:
      operationId: backUp
      summary: The whole database, as it is at one moment
      description: |
        Needs a token that may write. The reply starts once the copy is made and checked. While
        another is being made it is 503. See docs/housekeeping.md.
      responses:
        "200":
          description: An SQLite file that `samegeard --db` opens.
          content:
            application/vnd.sqlite3: {}
        default: { $ref: "#/components/responses/Error" }

  /devices:
    get:
      operationId: listDevices
      summary: Devices, most recently used first
      responses:
        "200":
          description: Runs that name no device are under the id `none`.
          content:
            application/json:
              schema:
                type: object
                required: [devices]
                properties:
                  devices: { type: array, items: { $ref: "#/components/schemas/Device" } }
        default: { $ref: "#/components/responses/Error" }

  /benchmark:
    get:
      operationId: surveyBenchmark
      summary: One benchmark's passes across devices and states
      parameters:
        - { name: project, in: query, schema: { type: string, default: default } }
        - { name: benchmark, in: query, schema: { type: string, default: default } }
        - { name: variant, in: query, schema: { type: string } }
        - { name: branch, in: query, schema: { type: string } }
        - { name: commit, in: query, schema: { type: string }, description: Matches from its start }
      responses:
        "200":
          description: From the runs that have ended. It has no devices if none matches.
          content:
            application/json: { schema: { $ref: "#/components/schemas/Survey" } }
        default: { $ref: "#/components/responses/Error" }

  /select:
    get:
      operationId: select
      summary: The runs that a selector names
      description: If there are none, the answer is 404, and its message says why.
      parameters:
        - { name: selector, in: query, required: true, schema: { type: string } }
        - name: like
          in: query
          schema: { type: string }
          description: The ids of the runs that they are to be compared with
        - { name: device, in: query, schema: { type: string } }
        - $ref: "#/components/parameters/Fields"
      responses:
        "200":
          description: Repeats of one thing, newest first.
          content:
            application/json:
              schema:
                type: object
                required: [runs, text]
                properties:
                  runs: { type: array, items: { $ref: "#/components/schemas/RunId" } }
                  text: { type: [string, "null"], description: Null if the selector is a run's id }
        default: { $ref: "#/components/responses/Error" }

  /check:
    post:
      operationId: check
      summary: Find the baseline of stored runs, and compare them with it
      description: It changes nothing. docs/baselines.md has the rules.
      parameters:
        - $ref: "#/components/parameters/FailOn"
        - $ref: "#/components/parameters/Threshold"
        - $ref: "#/components/parameters/Force"
        - $ref: "#/components/parameters/Top"
        - $ref: "#/components/parameters/Keep"
        - $ref: "#/components/parameters/ReportFormat"
        - $ref: "#/components/parameters/Reports"
        - $ref: "#/components/parameters/ReportLinks"
        - $ref: "#/components/parameters/ReportLabel"
        - $ref: "#/components/parameters/ReportStrict"
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [runs, against]
              additionalProperties: false
              properties:
                runs: { type: array, items: { type: string }, minItems: 1, maxItems: 100 }
                against: { type: string, description: "A selector; with `ancestors`, only a label" }
                ancestors:
                  type: [array, "null"]
                  items: { type: string }
                  maxItems: 1000
                  description: The merge base, then the commits before it, nearest first
                allow_missing_baseline: { type: boolean, default: false }
      responses:
        "200":
          description: A result, even when there is no baseline.
          content:
            application/json: { schema: { $ref: "#/components/schemas/Check" } }
            text/markdown: { schema: { type: string } }
            application/xml: { schema: { type: string } }
            text/html: { schema: { type: string } }
        "422":
          description: "`fail_on` applies. The reply is as for 200, with `error` added."
        default: { $ref: "#/components/responses/Error" }

  /histories:
    get:
      operationId: listHistories
      summary: The lines of runs that have a history
      responses:
        "200":
          description: At most 500. Main branches come first, and then those with most commits.
          content:
            application/json:
              schema:
                type: object
                required: [histories]
                properties:
                  histories:
                    type: array
                    items:
                      type: object
                      allOf: [{ $ref: "#/components/schemas/HistoryLine" }]
                      properties: { commits: { type: integer } }
        default: { $ref: "#/components/responses/Error" }

  /history:
    get:
      operationId: showHistory
      summary: A benchmark's cost over commits, at equal state, and where it stepped
      description: Of the histories that match, this takes the one that /histories lists first.
      parameters:
        - $ref: "#/components/parameters/HistoryProject"
        - $ref: "#/components/parameters/HistoryBenchmark"
        - $ref: "#/components/parameters/HistoryDevice"
        - $ref: "#/components/parameters/HistoryBranch"
        - $ref: "#/components/parameters/HistoryVariant"
        - $ref: "#/components/parameters/HistoryState"
        - $ref: "#/components/parameters/HistoryLike"
        - $ref: "#/components/parameters/HistorySeries"
        - $ref: "#/components/parameters/HistoryThreshold"
      responses:
        "200": { $ref: "#/components/responses/History" }
        default: { $ref: "#/components/responses/Error" }

  /history/accepted:
    post:
      operationId: acceptSteps
      summary: Marks the steps at a commit as accepted, or replaces their note
      parameters:
        - $ref: "#/components/parameters/StepCommit"
        - { name: note, in: query, schema: { type: string }, description: At most 1000 bytes }
        - $ref: "#/components/parameters/HistoryProject"
        - $ref: "#/components/parameters/HistoryBenchmark"
        - $ref: "#/components/parameters/HistoryDevice"
        - $ref: "#/components/parameters/HistoryBranch"
        - $ref: "#/components/parameters/HistoryVariant"
        - $ref: "#/components/parameters/HistoryState"
        - $ref: "#/components/parameters/HistoryLike"
        - $ref: "#/components/parameters/HistorySeries"
        - $ref: "#/components/parameters/HistoryThreshold"
      responses:
        "200": { $ref: "#/components/responses/History" }
        default: { $ref: "#/components/responses/Error" }
    delete:
      operationId: reopenSteps
      summary: Takes that mark off again
      parameters:
        - $ref: "#/components/parameters/StepCommit"
        - $ref: "#/components/parameters/HistoryProject"
        - $ref: "#/components/parameters/HistoryBenchmark"
        - $ref: "#/components/parameters/HistoryDevice"
        - $ref: "#/components/parameters/HistoryBranch"
        - $ref: "#/components/parameters/HistoryVariant"
        - $ref: "#/components/parameters/HistoryState"
        - $ref: "#/components/parameters/HistoryLike"
        - $ref: "#/components/parameters/HistorySeries"
        - $ref: "#/components/parameters/HistoryThreshold"
      responses:
        "200": { $ref: "#/components/responses/History" }
        default: { $ref: "#/components/responses/Error" }

  /compare:
    get:
      operationId: compare
      summary: Whether the candidate is faster or slower at equal performance state
      description: |
        Give `baseline` and `candidate`, or `run` alone. A page from another origin finds only the
        runs that it created, by their whole ids. Its verdict uses no history, and its run heads hold
        only `id`, `status`, `samples` and `lost`.
      parameters:
        - $ref: "#/components/parameters/Baseline"
        - $ref: "#/components/parameters/Candidate"
        - $ref: "#/components/parameters/Run"
        - $ref: "#/components/parameters/Scope"
        - $ref: "#/components/parameters/Threshold"
        - $ref: "#/components/parameters/Force"
        - name: sequential
          in: query
          schema: { type: boolean, default: false }
          description: |
            For runs that still grow: the intervals stay valid however often one asks, and the reply
            says whether the verdict is `settled`
        - $ref: "#/components/parameters/Top"
        - $ref: "#/components/parameters/Keep"
        - $ref: "#/components/parameters/FromNs"
        - $ref: "#/components/parameters/ToNs"
        - $ref: "#/components/parameters/ReportFormat"
        - $ref: "#/components/parameters/Reports"
        - $ref: "#/components/parameters/ReportLinks"
        - $ref: "#/components/parameters/ReportLabel"
        - $ref: "#/components/parameters/ReportStrict"
      responses:
        "200":
          description: A result, even when it is `incomparable`.
          content:
            application/json: { schema: { $ref: "#/components/schemas/Comparison" } }
            text/markdown: { schema: { type: string } }
            application/xml: { schema: { type: string } }
            text/html: { schema: { type: string } }
        default: { $ref: "#/components/responses/Error" }

  /compare/chart:
    get:
      operationId: compareChart
      summary: One series' distribution and its cost against state, on both sides of a comparison
      parameters:
        - $ref: "#/components/parameters/Baseline"
        - $ref: "#/components/parameters/Candidate"
        - $ref: "#/components/parameters/Run"
        - $ref: "#/components/parameters/Scope"
        - $ref: "#/components/parameters/OneSeries"
        - $ref: "#/components/parameters/Bins"
        - $ref: "#/components/parameters/FromNs"
        - $ref: "#/components/parameters/ToNs"
      responses:
        "200":
          description: The sides are the baseline and the candidate.
          content:
            application/json: { schema: { $ref: "#/components/schemas/Spread" } }
        default: { $ref: "#/components/responses/Error" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer, description: From `samegear token create` }
    session:
      type: apiKey
      in: cookie
      name: samegear
      description: The name ends with the port, if any, and over https starts with `__Host-`.

  parameters:
    ReportFormat:
      name: format
      in: query
      schema: { enum: [json, markdown, junit, html], default: json }
      description: Makes a report the body, with the same status. See docs/reports.md.
    Reports:
      name: reports
      in: query
      explode: false
      schema: { type: array, items: { enum: [markdown, junit, html] } }
      description: Adds these reports to the JSON, as `reports`
    ReportLinks:
      name: links
      in: query
      schema: { type: boolean, default: true }
      description: Whether reports link to the dashboard
    ReportLabel:
      name: label
      in: query
      schema: { type: array, items: { type: string, pattern: "^[0-9a-f]{16}:" } }
      description: What reports call a run, as ID:NAME
    ReportStrict:
      name: report_strict
      in: query
      schema: { type: boolean, default: false }
      description: Reports show an undecided gate as a failure. The status stays.
    Id:
      name: id
      in: path
      required: true
      schema: { type: string, pattern: "^[0-9a-fA-F]{4,16}$" }
      description: A run's id, or as many of its first digits as are unambiguous
    Fields:
      name: fields
      in: query
      style: form
      explode: true
      schema: { type: object, additionalProperties: { type: string } }
      description: |
        Each a parameter of its own: `project`, `benchmark`, `title`, `variant`, `branch`, `commit`,
        `parent_commit`, `committed_at`, `dirty`, `timing`, `gpu`, `machine`, `host`, `os`, `driver`,
        `api`, `browser`, `notes`, `budget_ns`, `config`, `tag` (repeatable) and `condition.NAME`. As
        filters, `gpu` and `machine` match any spelling, and `commit` matches from its start.
    ImportOptions:
      name: options
      in: query
      style: form
      explode: true
      schema: { type: object, additionalProperties: { type: string } }
      description: |
        Each a parameter of its own: `started_at`; `name`, the file's name, for the default title;
        and the options in docs/importing.md, such as `unit`.
    Top:
      name: top
      in: query
      schema: { type: integer, minimum: 1, maximum: 10000 }
      description: |
        Lists only this many series of each kind, with their ancestors. A run gives the costliest,
        and the eight costliest parts of those that are GPU work. A comparison gives the largest
        effects, and also every series that is slower. Nothing else in the reply changes.
    Keep:
      name: keep
      in: query
      explode: false
      schema: { type: array, items: { type: string }, maxItems: 8 }
      description: The ids of series that `top` must not leave out
    Threshold:
      name: threshold
      in: query
      schema: { type: number, minimum: 0, maximum: 0.99 }
      description: >
        The smallest change that matters, as a fraction. It replaces the default in the
        candidate's `config`, or else 0.02, but not the thresholds of rules for passes.
    Force:
      name: force
      in: query
      schema: { type: boolean, default: false }
      description: Give a verdict even where the runs are incomparable
    FailOn:
      name: fail_on
      in: query
      schema: { enum: [slower, inconclusive] }
      description: |
        Answer 422 if the gate's status is `fail` or `error`; with `inconclusive`, also if it is
        `undecided`.
    Scope:
      name: scope
      in: query
      style: form
      explode: true
      schema: { type: object, additionalProperties: { type: string } }
      description: |
        Each a parameter of its own, which narrows selectors as it filters a list of runs:
        `project`, `benchmark`, `device`, `gpu` and `machine`.
    Baseline:
      name: baseline
      in: query
      explode: false
      schema: { type: array, items: { type: string }, maxItems: 100 }
      description: |
        Run ids; several are repeats of one thing. Or one selector: `branch:NAME`, `commit:SHA`,
        `variant:NAME`, `run:ID`, a name alone, `latest` or `pinned`. See docs/baselines.md.
    Candidate:
      name: candidate
      in: query
      explode: false
      schema: { type: array, items: { type: string }, maxItems: 100 }
    Run:
      name: run
      in: query
      schema: { type: string }
      description: An interleaved run, whose two arms are compared
    FromNs:
      name: from_ns
      in: query
      schema: { type: integer }
      description: Use only what starts at or after this time
    ToNs:
      name: to_ns
      in: query
      schema: { type: integer }
      description: Use only what starts before this time
    FromFrame: { name: from_frame, in: query, schema: { type: integer, minimum: 0 } }
    ToFrame:
      name: to_frame
      in: query
      schema: { type: integer, minimum: 1 }
      description: The first frame that is left out
    Arm:
      name: arm
      in: query
      schema: { enum: [0, 1] }
      description: Only the baseline or the modified frames of an interleaved run
    OneSeries:
      name: series
      in: query
      schema: { type: string, default: total }
      description: A series id from any of the runs, or `total` for the frame's GPU time
    Bins:
      name: bins
      in: query
      schema: { type: integer, minimum: 1, maximum: 500, default: 60 }
      description: At most. A bin is never narrower than a tick of the timestamps.

    HistoryProject:
      name: project
      in: query
      schema: { type: string }
    HistoryBenchmark:
      name: benchmark
      in: query
      schema: { type: string }
    HistoryDevice:
      name: device
      in: query
      schema: { type: string }
      description: An id, the name of a GPU or a machine, or `none`
    HistoryBranch:
      name: branch
      in: query
      schema: { type: string }
      description: A name, or `none`
    HistoryVariant:
      name: variant
      in: query
      schema: { type: string }
      description: A name, or `none`
    HistoryState:
      name: state
      in: query
      schema: { type: string }
      description: Only runs that spent most time in the state with this label
    HistoryLike:
      name: like
      in: query
      schema: { type: string }
      description: A run's id, for the history that it is in, with its conditions and instruments
    HistorySeries:
      name: series
      in: query
      schema: { type: string }
      description: An id, a path with slashes, or the end of one. It picks the trend, and the step to decide on.
    HistoryThreshold:
      name: threshold
      in: query
      schema: { type: number, minimum: 0, maximum: 0.99 }
      description: The smallest step, as a fraction. It replaces the default in the newest run's config.
    StepCommit:
      name: commit
      in: query
      required: true
      schema: { type: string }
      description: A measured commit in the step's range, or its first four or more digits
  requestBodies:
    File:
      required: true
      description: Any importable file, gzipped or not. It is recognised by content, not by type.
      content:
        "*/*": {}

  responses:
    History:
      description: The history as it is now
      content:
        application/json: { schema: { $ref: "#/components/schemas/History" } }
    Visitor:
      description: The token that let this request in.
      content:
        application/json:
          schema:
            type: object
            required: [name, write]
            properties:
              name: { type: [string, "null"], description: Null if the daemon has no login }
              write: { type: boolean }
    Stored:
      description: It is on disk.
      content:
        application/json:
          schema:
            type: object
            required: [id, url, warnings]
            properties:
              id: { $ref: "#/components/schemas/RunId" }
              url: { type: string, format: uri, description: The run's page }
              warnings: { $ref: "#/components/schemas/Sentences" }
              comparison: { $ref: "#/components/schemas/Check" }
              reports: { $ref: "#/components/schemas/Reports" }
    Error:
      description: |
        400 `bad_input`; 401 `unauthorized`;
        403 `forbidden_host`, `forbidden_origin` or `read_only`; 404 `not_found`;
        405 `method_not_allowed`; 409 `conflict`; 413 `too_large`;
        422 `regression`, `undecided`, `no_baseline` or `incomparable`; 500 `internal`;
        503 `busy` (as with a full disk) or `access_unreadable`.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error:
                type: object
                required: [code, message]
                properties:
                  code: { type: string }
                  message: { type: string, description: "The cause, the place and the remedy" }

  schemas:
    RunId: { type: string, pattern: "^[0-9a-f]{16}$" }
    Text: { type: [string, "null"] }
    Number: { type: [number, "null"] }
    Integer: { type: [integer, "null"] }
    Sentences: { type: array, items: { type: string } }
    Status: { enum: [recording, complete, interrupted] }
    Kind: { enum: [frame, command_buffer, group, pass, draw, probe, cpu, compile, js] }
    Verdict: { enum: [faster, slower, same, inconclusive, incomparable, added, removed] }

    RunHead:
      type: object
      required: [id, project, benchmark, timing, device, started_at, tags, conditions, status, lost]
      properties:
        id: { $ref: "#/components/schemas/RunId" }
        project: { type: string }
        benchmark: { type: string }
        title: { $ref: "#/components/schemas/Text" }
        variant: { $ref: "#/components/schemas/Text" }
        branch: { $ref: "#/components/schemas/Text" }
        commit: { $ref: "#/components/schemas/Text" }
        parent_commit: { $ref: "#/components/schemas/Text" }
        committed_at: { type: [string, "null"], format: date-time }
        config:
          type: [string, "null"]
          description: The text of samegear.json. Lists and comparisons leave it out.
        dirty: { type: [boolean, "null"] }
        timing: { enum: [live, capture] }
        device:
          type: [object, "null"]
          required: [id, gpu, machine]
          properties:
            id: { type: string }
            gpu: { $ref: "#/components/schemas/Text" }
            machine: { $ref: "#/components/schemas/Text" }
        host: { $ref: "#/components/schemas/Text" }
        os: { $ref: "#/components/schemas/Text" }
        driver: { $ref: "#/components/schemas/Text" }
        api: { $ref: "#/components/schemas/Text" }
        browser: { $ref: "#/components/schemas/Text" }
        notes: { $ref: "#/components/schemas/Text" }
        budget_ns: { $ref: "#/components/schemas/Integer" }
        started_at:
          type: [string, "null"]
          format: date-time
          description: Null if the recording did not say. Lists then use `received_at`.
        received_at: { type: string, format: date-time }
        tags: { type: array, items: { type: string } }
        conditions: { type: object, additionalProperties: { type: string } }
        status: { $ref: "#/components/schemas/Status" }
        lost: { type: integer, description: Samples that a client had to drop }
        samples: { type: integer }
        pinned: { type: boolean }
        revision: { type: integer, description: Grows whenever its figures may have changed }

    ListedRun:
      description: The members below are null or empty until the run has been summarised.
      allOf: [{ $ref: "#/components/schemas/RunHead" }]
      type: object
      required: [state, states]
      properties:
        state: { type: [string, "null"], description: The state that it spent longest in }
        states:
          type: array
          items:
            type: object
            required: [label, share]
            properties:
              label: { type: string }
              share: { type: number, description: Of the run }
        frames:
          $ref: "#/components/schemas/Integer"
          description: 0 for a trace that marks none
        interleaved: { type: boolean }
        gpu_per_frame_ns: { $ref: "#/components/schemas/Number" }
        samples_dropped_at:
          type: [string, "null"]
          format: date-time
          description: |
            When retention dropped its samples, which `samples` still counts. A route that needs
            them then answers 409 `conflict`.

    DescribedRun:
      allOf: [{ $ref: "#/components/schemas/ListedRun" }]
      type: object
      required: [warnings, url]
      properties:
        warnings: { $ref: "#/components/schemas/Sentences" }
        url: { type: string, format: uri, description: The run's page }

    Device:
      type: object
      required: [id, gpu, machine, runs, latest_at, states, benchmarks]
      properties:
        id: { type: string }
        gpu: { $ref: "#/components/schemas/Text" }
        machine: { $ref: "#/components/schemas/Text" }
        runs: { type: integer }
        latest_at: { type: string, format: date-time }
        states:
          type: array
          items:
            type: object
            properties: { label: { type: string }, runs: { type: integer } }
        benchmarks:
          type: array
          items:
            type: object
            properties:
              project: { type: string }
              benchmark: { type: string }
              runs: { type: integer }

    HistoryLine:
      type: object
      required: [project, benchmark, device, branch, variant]
      properties:
        project: { type: string }
        benchmark: { type: string }
        device:
          type: [object, "null"]
          properties:
            id: { type: string }
            gpu: { $ref: "#/components/schemas/Text" }
            machine: { $ref: "#/components/schemas/Text" }
        branch: { $ref: "#/components/schemas/Text" }
        variant: { $ref: "#/components/schemas/Text" }

    History:
      description: docs/history.md explains these. Costs are per frame, at the reference state.
      type: object
      allOf: [{ $ref: "#/components/schemas/HistoryLine" }]
      required: [evidence, warnings, steps, series, commits, trend]
      properties:
        evidence: { enum: [probe, clock, none], description: What measured the state }
        reference_state: { $ref: "#/components/schemas/Text" }
        states: { type: array, items: { type: string }, description: The labels that `state` takes }
        unlike_run:
          type: [string, "null"]
          description: The newest run that was left out for its set-up. Give it as `like`.
        warnings: { $ref: "#/components/schemas/Sentences" }
        url: { type: string, description: Its page in the dashboard }
        steps:
          type: array
          description: Of every series, newest first
          items: { $ref: "#/components/schemas/Step" }
        series:
          type: array
          items:
            type: object
            allOf: [{ $ref: "#/components/schemas/SeriesIdentity" }]
            properties:
              id: { type: string, description: "`total`, or a key that holds in every run" }
              threshold: { type: number }
              ignored: { type: boolean }
              commits: { type: integer, description: At how many it was measured }
              level_ns: { type: number, description: Its newest level }
              change: { type: number, description: From its first level to that one }
        commits:
          type: array
          description: Oldest first
          items:
            type: object
            properties:
              commit: { type: string }
              at: { type: string, format: date-time }
              state: { $ref: "#/components/schemas/Text" }
              runs: { type: array, items: { type: string }, description: The newest 20 }
        trend:
          type: [object, "null"]
          description: >
            Columns with a value for each commit. Without `series`, they are of the newest
            regression that is still open, or else of the total.
          properties:
            series: { type: string }
            cost_ns: { $ref: "#/components/schemas/Column" }
            raw_ns: { $ref: "#/components/schemas/Column" }
            level_ns: { $ref: "#/components/schemas/Column" }
            spikes: { type: array, items: { type: integer }, description: Indices of commits }

    Step:
      type: object
      allOf: [{ $ref: "#/components/schemas/SeriesIdentity" }]
      required: [series, commit, from, to, exact, verdict, change, accepted, url]
      properties:
        series: { type: string }
        commit: { type: string, description: The measured commit that most likely has it first }
        from: { type: string, description: The last commit that is surely at the old level }
        to: { type: string, description: The first that is surely at the new one }
        exact: { type: boolean, description: "`from` is known to be the parent of `to`" }
        verdict: { enum: [slower, faster] }
        change: { type: number }
        low: { type: number }
        high: { type: number }
        before_ns: { type: number }
        after_ns: { type: number }
        ignored: { type: boolean }
        excused: { type: boolean, description: Ignored or looser passes account for it }
        undone_at:
          type: [string, "null"]
          description: Of a regression, the commit by which the cost had come back
        also_changed:
          type: array
          items: { enum: [driver, host, os, api, browser] }
          description: The fields of the runs that changed for good in the same range
        accepted:
          type: [object, "null"]
          properties:
            note: { $ref: "#/components/schemas/Text" }
            at: { type: string, format: date-time }
        url: { type: string, description: The comparison of `from` and `to` in the dashboard }

    SeriesIdentity:
      type: object
      required: [name, path, kind, track]
      properties:
        name: { type: string, description: The last part of the path }
        path: { type: array, items: { type: string }, minItems: 1 }
        kind: { $ref: "#/components/schemas/Kind" }
        track: { type: string }
        parent: { type: [integer, "null"], description: The index of its parent in the same array }

    Summary:
      description: docs/runs.md explains these.
      type: object
      required: [series, gpu, states, findings]
      properties:
        series: { type: array, items: { $ref: "#/components/schemas/Series" } }
        series_omitted: { type: integer, description: How many `top` left out }
        gpu:
          type: object
          description: Over the innermost GPU work, without probes
          required: [sum_ns, busy_ns, span_ns]
          properties:
            sum_ns: { $ref: "#/components/schemas/Number" }
            busy_ns: { type: [number, "null"], description: "The union, since work overlaps" }
            span_ns: { $ref: "#/components/schemas/Number" }
        duration_ns: { $ref: "#/components/schemas/Integer" }
        state_source: { enum: [locked, probe, readings, timings] }
        states: { type: array, items: { $ref: "#/components/schemas/Stretch" } }
        findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
        budget: { $ref: "#/components/schemas/Budget" }
        bound:
          type: [object, "null"]
          properties:
            by: { enum: [cpu, gpu, vsync] }
            inferred: { type: boolean }
            frame_ns: { $ref: "#/components/schemas/Number" }
            gpu_ns: { $ref: "#/components/schemas/Number" }
            cpu_ns: { $ref: "#/components/schemas/Number" }

    Series:
      allOf: [{ $ref: "#/components/schemas/SeriesIdentity" }]
      type: object
      required: [id, count, total_ns, mean_ns, median_ns, p95_ns, p99_ns]
      properties:
        id: { type: string }
        count: { type: integer, description: Samples that were read }
        lost: { type: integer, description: Samples whose reading is missing }
        total_ns: { $ref: "#/components/schemas/Number" }
        mean_ns: { $ref: "#/components/schemas/Number" }
        median_ns: { $ref: "#/components/schemas/Number" }
        p95_ns: { $ref: "#/components/schemas/Number" }
        p99_ns: { $ref: "#/components/schemas/Number" }
        min_ns: { $ref: "#/components/schemas/Number" }
        max_ns: { $ref: "#/components/schemas/Number" }
        per_frame_ns: { $ref: "#/components/schemas/Number" }
        measurable: { const: false, description: Present where the API cannot time it }
        own_clock: { const: true, description: Present where its starts are on another clock }
        shaders: { type: array, items: { type: string } }
        modified_shaders: { type: array, items: { type: string } }
        unaccounted_ns: { type: [number, "null"], description: In total; present on parents }
        children_omitted:
          type: object
          description: Present where `top` left some of its children out
          properties:
            count: { type: integer }
            total_ns: { type: number }
        breakdown:
          type: object
          description: Present on parents. The last four times add up to `rest_ns`.
          properties:
            rest: { enum: [unaccounted, self, not_measurable] }
            count: { type: integer }
            unaccounted_share: { $ref: "#/components/schemas/Number" }
            total_ns: { $ref: "#/components/schemas/Number" }
            children_ns: { $ref: "#/components/schemas/Number" }
            rest_ns: { $ref: "#/components/schemas/Number" }
            before_ns: { $ref: "#/components/schemas/Number" }
            between_ns: { $ref: "#/components/schemas/Number" }
            after_ns: { $ref: "#/components/schemas/Number" }
            childless_ns: { $ref: "#/components/schemas/Number" }

    Stretch:
      description: A stretch of steady performance state
      type: object
      required: [label, start_ns, end_ns]
      properties:
        label: { type: string, examples: [1980 MHz, "medium, locked", unknown] }
        detail: { type: [string, "null"], examples: [probe at 85% speed] }
        speed: { type: [number, "null"], description: As a fraction of the run's fastest stretch }
        share: { type: number }
        start_ns: { $ref: "#/components/schemas/Integer" }
        end_ns: { $ref: "#/components/schemas/Integer" }
        first_frame: { $ref: "#/components/schemas/Integer" }
        end_frame: { $ref: "#/components/schemas/Integer" }

    Finding:
      type: object
      description: Each type adds the figures behind its text.
      required: [type, text]
      additionalProperties: true
      properties:
        type: { type: string, examples: [drift, unaccounted, over_budget, shader_compile, bound] }
        text: { type: string }
        series: { type: string, description: The id of the series that it is about }
        device: { type: string, description: "For `odd_device`, that device's id" }

    Budget:
      type: [object, "null"]
      properties:
        budget_ns: { type: number }
        on_time_ns: { type: number, description: The longest frame that does not miss }
        source: { enum: [given, display, typical] }
        series: { type: string, description: The id of the series of frames }
        frames: { type: integer }
        missed: { type: integer }
        missed_frames:
          type: array
          description: The worst hundred, in order
          items:
            type: object
            properties:
              frame: { $ref: "#/components/schemas/Integer" }
              start_ns: { $ref: "#/components/schemas/Integer" }
              duration_ns: { type: integer }
              cause: { enum: [javascript, cpu, gpu_process, compile, gpu, unknown] }
              culprit: { $ref: "#/components/schemas/Text" }
              culprit_series: { $ref: "#/components/schemas/Text" }
              culprit_ns: { $ref: "#/components/schemas/Number" }
              during: { $ref: "#/components/schemas/Text" }
              after_compile: { $ref: "#/components/schemas/Text" }

    Reports:
      description: Those that `reports` asked for
      type: object
      properties:
        markdown: { type: string }
        junit: { type: string }
        html: { type: string }

    Comparison:
      description: docs/verdicts.md explains these.
      type: object
      required: [verdict, summary, gate, warnings, advice, series, baseline, candidate, url]
      properties:
        verdict: { $ref: "#/components/schemas/Verdict" }
        summary: { type: string, description: The answer in a sentence or two }
        reason: { type: [string, "null"], description: Why the runs are incomparable }
        threshold: { type: number, description: Of the series that no rule gives another }
        gate: { $ref: "#/components/schemas/Gate" }
        settled:
          type: boolean
          description: With `sequential` only. True when there is no need to record any more.
        warnings: { $ref: "#/components/schemas/Sentences" }
        advice: { $ref: "#/components/schemas/Sentences" }
        total:
          description: The frame's whole GPU time
          oneOf: [{ $ref: "#/components/schemas/ComparedSeries" }, { type: "null" }]
        series: { type: array, items: { $ref: "#/components/schemas/ComparedSeries" } }
        series_omitted: { type: integer, description: How many `top` left out }
        baseline: { type: array, items: { $ref: "#/components/schemas/RunHead" } }
        candidate: { type: array, items: { $ref: "#/components/schemas/RunHead" } }
        selected:
          description: What each selector stood for, if any was used
          type: array
          items:
            type: object
            required: [side, asked, text]
            properties:
              side: { enum: [baseline, candidate, run] }
              asked: { type: string }
              text: { type: string }
        url: { type: string, format: uri, description: The comparison's page }
        reports: { $ref: "#/components/schemas/Reports" }

    Gate:
      description: Whether a build may pass, by the verdict and the budgets. See docs/gate.md.
      type: object
      required: [status, reasons, budgets, rules]
      properties:
        status: { enum: [pass, fail, undecided, error] }
        reasons: { $ref: "#/components/schemas/Sentences" }
        budgets:
          type: array
          description: The worst come first
          items: { $ref: "#/components/schemas/CheckedBudget" }
        rules:
          type: [object, "null"]
          description: Of the candidate's `config`; null if it has none
          properties:
            count: { type: integer }
            applied: { type: integer, description: Those that are for this run and matched }

    CheckedBudget:
      allOf: [{ $ref: "#/components/schemas/SeriesIdentity" }]
      type: object
      required: [status, budget_ns, cost_ns, low_ns, high_ns, text]
      properties:
        status: { enum: [pass, fail, undecided] }
        budget_ns: { type: number }
        cost_ns:
          type: [number, "null"]
          description: The candidate's mean cost of a frame, as run, without ignored passes
        low_ns: { type: [number, "null"], description: The interval of the cost }
        high_ns: { $ref: "#/components/schemas/Number" }
        text: { type: string }

    Check:
      description: |
        Without a baseline, `verdict` is `incomparable`, `baseline` and `series` are empty, and
        `url` is the page of the first run.
      allOf: [{ $ref: "#/components/schemas/Comparison" }]
      type: object
      required: [against]
      properties:
        against:
          type: object
          required: [asked, found, commit, distance, text]
          properties:
            asked: { type: string }
            found: { type: boolean }
            commit: { $ref: "#/components/schemas/Text" }
            distance: { type: [integer, "null"], description: The commit's index in `ancestors` }
            text: { type: string, description: "Which runs, or why there are none" }

    Change:
      type: object
      required: [change, low, high, baseline_ns, candidate_ns]
      properties:
        change: { type: [number, "null"], description: "At equal state; 0.03 is 3% slower" }
        low: { type: [number, "null"], description: The 95% interval of the change }
        high: { $ref: "#/components/schemas/Number" }
        baseline_ns: { type: [number, "null"], description: "The mean cost of a frame, as run" }
        candidate_ns: { $ref: "#/components/schemas/Number" }
        baseline_frames: { $ref: "#/components/schemas/Number" }
        candidate_frames: { $ref: "#/components/schemas/Number" }

    ComparedSeries:
      allOf:
        - $ref: "#/components/schemas/SeriesIdentity"
        - $ref: "#/components/schemas/Change"
      type: object
      required: [verdict, evidence, raw_change, reason]
      properties:
        verdict: { $ref: "#/components/schemas/Verdict" }
        evidence: { enum: [interleaved, locked, probe, clock, repeats, none] }
        raw_change: { type: [number, "null"], description: What the plain means say }
        swapped: { type: boolean, description: The run says that it ran the modified shader }
        threshold: { type: number, description: "Its own, which a rule may have set" }
        ignored: { type: boolean, description: "A rule ignores it, so it cannot fail the gate" }
        excused:
          type: boolean
          description: Ignored or looser passes account for its change, so it cannot fail the gate
        tolerance:
          type: [number, "null"]
          description: The threshold, or 1 µs as a fraction of the cost if that is more
        reason: { type: string }
        decides: { type: boolean, description: Whether it has a say in the whole verdict }
        baseline_series:
          type: array
          items: { $ref: "#/components/schemas/Text" }
          description: Its id in each run of that side
        candidate_series: { type: array, items: { $ref: "#/components/schemas/Text" } }
        states:
          type: array
          description: The result in each state that both sides were in
          items:
            allOf: [{ $ref: "#/components/schemas/Change" }]
            type: object
            properties: { label: { type: string } }
        tail:
          type: object
          properties:
            baseline_p99_ns: { $ref: "#/components/schemas/Number" }
            candidate_p99_ns: { $ref: "#/components/schemas/Number" }
            baseline_hitches: { $ref: "#/components/schemas/Number" }
            candidate_hitches: { $ref: "#/components/schemas/Number" }

    Column: { type: array, items: { type: [number, "null"] } }

    Line:
      type: object
      description: A cost in each frame, as comparisons take it. A probe's is that of one reading.
      properties:
        id: { type: string }
        name: { type: string }
        frames: { type: integer, description: Those with a cost }
        mean: { $ref: "#/components/schemas/Column" }
        min: { $ref: "#/components/schemas/Column" }
        max: { $ref: "#/components/schemas/Column" }
        max_frame: { $ref: "#/components/schemas/Column" }

    Chart:
      type: object
      required: [axis, x, frame, series, probes, readings]
      properties:
        axis: { enum: [time, frame], description: "Frame numbers, in a run without start times" }
        first: { type: [integer, "null"], description: Where the whole run starts on the axis }
        last: { $ref: "#/components/schemas/Integer" }
        frames: { type: integer, description: In the range }
        reduced: { type: boolean, description: Points hold several frames }
        range_ignored: { type: boolean, description: "Times were given, but the run has none" }
        x: { $ref: "#/components/schemas/Column" }
        frame: { $ref: "#/components/schemas/Column" }
        series: { type: array, items: { $ref: "#/components/schemas/Line" } }
        probes: { type: array, items: { $ref: "#/components/schemas/Line" }, maxItems: 4 }
        readings:
          type: array
          items:
            type: object
            properties:
              field: { type: string, examples: [clock_mhz] }
              words:
                type: [array, "null"]
                items: { type: string }
                description: What the values 0, 1 and so on stand for
              mean: { $ref: "#/components/schemas/Column" }
              min: { $ref: "#/components/schemas/Column" }
              max: { $ref: "#/components/schemas/Column" }

    Spread:
      type: object
      required: [series_ids, distribution, against]
      properties:
        series_ids:
          type: array
          description: For each side, the series' id in each of its runs
          items: { type: array, items: { $ref: "#/components/schemas/Text" } }
        distribution:
          type: object
          properties:
            edges_ns: { $ref: "#/components/schemas/Column" }
            sides:
              type: array
              items:
                type: object
                properties:
                  frames: { type: integer }
                  mean_ns: { $ref: "#/components/schemas/Number" }
                  median_ns: { $ref: "#/components/schemas/Number" }
                  p99_ns: { $ref: "#/components/schemas/Number" }
                  shares: { $ref: "#/components/schemas/Column" }
                  below: { type: number, description: The share before the first edge }
                  above: { type: number }
        against:
          type: array
          description: |
            For each probe and clock that all the runs have, the frames in narrow bins of state.
            Spikes are lowered to their neighbours. `low_ns` and `high_ns` are the 10th and 90th
            percentiles.
          items:
            type: object
            properties:
              by: { enum: [probe, clock_mhz, memory_mhz, level] }
              name: { type: [string, "null"], description: The probe's }
              sides:
                type: array
                items:
                  type: object
                  properties:
                    x: { $ref: "#/components/schemas/Column" }
                    mean_ns: { $ref: "#/components/schemas/Column" }
                    low_ns: { $ref: "#/components/schemas/Column" }
                    high_ns: { $ref: "#/components/schemas/Column" }
                    frames: { $ref: "#/components/schemas/Column" }

    NamedSeries:
      type: object
      properties:
        id: { type: string }
        name: { type: string, description: Cut short if it is very long }
        kind: { $ref: "#/components/schemas/Kind" }

    Timeline:
      type: object
      required: [from_ns, to_ns, notes, series, tracks]
      properties:
        from_ns: { type: [integer, "null"], description: Null if nothing has a start }
        to_ns: { $ref: "#/components/schemas/Integer" }
        first_ns: { type: [integer, "null"], description: Where the whole run starts }
        last_ns: { $ref: "#/components/schemas/Integer" }
        notes: { $ref: "#/components/schemas/Sentences" }
        merged_below_ns: { type: integer }
        omitted: { type: integer, description: Slices of these tracks that are past a limit }
        frames:
          type: object
          description: Those that start in the window; none if there are over 500
          properties:
            number: { $ref: "#/components/schemas/Column" }
            start_ns: { $ref: "#/components/schemas/Column" }
        frame:
          type: [object, "null"]
          properties:
            number: { type: integer }
            previous: { $ref: "#/components/schemas/Integer" }
            next: { $ref: "#/components/schemas/Integer" }
            start_ns: { $ref: "#/components/schemas/Integer" }
        untimed:
          type: array
          description: What ran in that frame without a start time
          items:
            allOf:
              - $ref: "#/components/schemas/NamedSeries"
              - type: object
                properties:
                  depth: { type: integer }
                  duration_ns: { type: number }
        series: { type: array, items: { $ref: "#/components/schemas/NamedSeries" } }
        tracks:
          type: array
          items:
            type: object
            properties:
              name: { type: string }
              gpu: { type: boolean }
              own_clock: { type: boolean, description: Its place is an estimate }
              rows:
                type: array
                description: |
                  Work that overlaps takes several rows of one depth. `series` holds indices into
                  the reply's `series`, or null for a mix. A `count` above 1 is merged.
                items:
                  type: object
                  properties:
                    depth: { type: integer }
                    start_ns: { $ref: "#/components/schemas/Column" }
                    duration_ns: { $ref: "#/components/schemas/Column" }
                    series: { $ref: "#/components/schemas/Column" }
                    count: { $ref: "#/components/schemas/Column" }
                    frame: { $ref: "#/components/schemas/Column" }

    Search:
      type: object
      required: [count, before, series, hits]
      properties:
        count: { type: integer }
        before: { type: integer, description: The matches that start before `from_ns` }
        series:
          type: array
          maxItems: 50
          description: The costliest first
          items:
            allOf:
              - $ref: "#/components/schemas/NamedSeries"
              - type: object
                properties:
                  track: { type: string }
                  count: { type: integer }
                  total_ns: { type: number }
                  longest:
                    type: object
                    properties:
                      start_ns: { type: integer }
                      duration_ns: { type: integer }
                      frame: { $ref: "#/components/schemas/Integer" }
        hits:
          type: object
          description: The next 200, in the order of time
          properties:
            start_ns: { $ref: "#/components/schemas/Column" }
            duration_ns: { $ref: "#/components/schemas/Column" }
            frame: { $ref: "#/components/schemas/Column" }
            id: { type: array, items: { type: string } }

    Survey:
      type: object
      required: [passes, findings, devices]
      properties:
        project: { type: string }
        benchmark: { type: string }
        cut: { type: boolean, description: "A limit left some device, state or pass out" }
        findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
        passes:
          type: array
          items:
            type: object
            properties:
              name: { type: string }
              path: { type: array, items: { type: string } }
              kind: { $ref: "#/components/schemas/Kind" }
              track: { type: string }
              parent: { type: [integer, "null"], description: An index into `passes` }
        devices:
          type: array
          items:
            type: object
            properties:
              id: { type: string }
              gpu: { $ref: "#/components/schemas/Text" }
              machine: { $ref: "#/components/schemas/Text" }
              runs: { type: integer }
              left_out: { type: integer, description: Runs that crossed states or are interleaved }
              unaccounted_share: { type: [number, "null"], description: In its newest run }
              unaccounted_pass:
                type: [integer, "null"]
                description: The pass with that share, which is the costliest that has one
              odd: { type: boolean, description: A finding names it }
              states: { type: array, items: { $ref: "#/components/schemas/SurveyState" } }

    SurveyState:
      type: object
      description: |
        The newest run that spent 98% of its time in this state, and up to nine earlier ones of the
        same variant, commit, timing and conditions. Columns hold their median for each pass.
      properties:
        label: { type: string }
        runs: { type: array, items: { $ref: "#/components/schemas/RunId" } }
        variant: { $ref: "#/components/schemas/Text" }
        commit: { $ref: "#/components/schemas/Text" }
        timing: { enum: [live, capture] }
        noise:
          type: [number, "null"]
          description: |
            The costliest pass's standard deviation between these runs, over its mean. It needs
            three runs.
        same_code:
          type: boolean
          description: False if these are several runs with no variant, and no commit or a dirty one
        jitter:
          type: [number, "null"]
          description: How far that pass's 95th percentile lies above its median, as a fraction
        per_frame_ns: { $ref: "#/components/schemas/Column" }
        unaccounted_share: { $ref: "#/components/schemas/Column" }
