openapi: 3.1.0
info:
  title: samegear
  version: "1"
  summary: Stores GPU timings, and says whether a change really helped.
  description: |
    Times are nanoseconds; those that name a moment count from the run's start. What is not known
    is null, never 0. Ids are strings. Later releases may add members, routes and finding types.

    An unknown query parameter is an error. Every route needs a loopback `Host` header, and one that
    changes anything refuses a foreign `Origin`.
  license: { name: MIT, identifier: MIT }
servers:
  - url: http://127.0.0.1:4327/api/v1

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
                  zmq: { type: string, examples: ["tcp://127.0.0.1:4328"] }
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
      description: The run is stored whole or not at all. Parameters override the file's fields.
      parameters:
        - $ref: "#/components/parameters/Fields"
        - $ref: "#/components/parameters/ImportOptions"
      requestBody: { $ref: "#/components/requestBodies/File" }
      responses:
        "201": { $ref: "#/components/responses/Stored" }
        default: { $ref: "#/components/responses/Error" }

  /runs/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: showRun
      summary: A run with its figures, states and findings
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

  /runs/{id}/export:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: exportRun
      summary: The run as a file, with every sample
      parameters:
        - { name: format, in: query, schema: { enum: [run], default: run } }
      responses:
        "200":
          description: A run file, as in run.schema.json. Posting it gives the same figures.
          content:
            application/json: { schema: { type: object } }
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

  /compare:
    get:
      operationId: compare
      summary: Whether the candidate is faster or slower at equal performance state
      description: Give `baseline` and `candidate`, or `run` alone.
      parameters:
        - $ref: "#/components/parameters/Baseline"
        - $ref: "#/components/parameters/Candidate"
        - $ref: "#/components/parameters/Run"
        - name: threshold
          in: query
          schema: { type: number, minimum: 0, maximum: 0.99, default: 0.02 }
          description: The smallest change that matters, as a fraction
        - name: force
          in: query
          schema: { type: boolean, default: false }
          description: Give a verdict even where the runs are incomparable
        - $ref: "#/components/parameters/FromNs"
        - $ref: "#/components/parameters/ToNs"
      responses:
        "200":
          description: A result, even when it is `incomparable`.
          content:
            application/json: { schema: { $ref: "#/components/schemas/Comparison" } }
        default: { $ref: "#/components/responses/Error" }

components:
  parameters:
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
        `dirty`, `timing`, `gpu`, `machine`, `host`, `os`, `driver`, `api`, `browser`, `notes`,
        `budget_ns`, `tag` (repeatable) and `condition.NAME`. As filters, `gpu` and `machine` match
        any spelling, and `commit` matches from its start.
    ImportOptions:
      name: options
      in: query
      style: form
      explode: true
      schema: { type: object, additionalProperties: { type: string } }
      description: |
        Each a parameter of its own: `started_at`; `name`, the file's name, for the default title;
        and the options in docs/importing.md, such as `unit`.
    Baseline:
      name: baseline
      in: query
      explode: false
      schema: { type: array, items: { type: string }, maxItems: 100 }
      description: Run ids. Several are repeats of one thing.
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

  requestBodies:
    File:
      required: true
      description: Any importable file, gzipped or not. It is recognised by content, not by type.
      content:
        "*/*": {}

  responses:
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
    Error:
      description: |
        400 `bad_input`; 403 `forbidden_host` or `forbidden_origin`; 404 `not_found`;
        405 `method_not_allowed`; 413 `too_large`; 500 `internal`; 503 `busy`.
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
        frames: { $ref: "#/components/schemas/Integer" }
        gpu_per_frame_ns: { $ref: "#/components/schemas/Number" }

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
        gpu:
          type: object
          description: Over the innermost GPU work, without probes
          required: [sum_ns, busy_ns, span_ns]
          properties:
            sum_ns: { $ref: "#/components/schemas/Number" }
            busy_ns: { type: [number, "null"], description: "The union, since work overlaps" }
            span_ns: { $ref: "#/components/schemas/Number" }
        duration_ns: { $ref: "#/components/schemas/Integer" }
        interleaved: { type: boolean }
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

    Budget:
      type: [object, "null"]
      properties:
        budget_ns: { type: number }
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

    Comparison:
      description: docs/verdicts.md explains these.
      type: object
      required: [verdict, summary, warnings, advice, series, baseline, candidate, url]
      properties:
        verdict: { $ref: "#/components/schemas/Verdict" }
        summary: { type: string, description: The answer in a sentence or two }
        reason: { type: [string, "null"], description: Why the runs are incomparable }
        threshold: { type: number }
        warnings: { $ref: "#/components/schemas/Sentences" }
        advice: { $ref: "#/components/schemas/Sentences" }
        total:
          description: The frame's whole GPU time
          oneOf: [{ $ref: "#/components/schemas/ComparedSeries" }, { type: "null" }]
        series: { type: array, items: { $ref: "#/components/schemas/ComparedSeries" } }
        baseline: { type: array, items: { $ref: "#/components/schemas/RunHead" } }
        candidate: { type: array, items: { $ref: "#/components/schemas/RunHead" } }
        url: { type: string, format: uri, description: The comparison's page }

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
