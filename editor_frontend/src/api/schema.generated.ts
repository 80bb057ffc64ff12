// Written by `npm run generate`. Do not edit.
import type { Json, JsonNumber } from "./json";

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** AuditEntry */
        AuditEntry: {
            /** Seq */
            seq: number;
            /**
             * At
             * Format: date-time
             */
            at: string;
            /** Actor */
            actor: string | null;
            /** Action */
            action: string;
            /** Target */
            target: string;
            /** Flowid */
            flowId: string | null;
            /** Runid */
            runId: string | null;
            /** Details */
            details: {
                [key: string]: Json;
            };
        };
        /** AuditEntryPage */
        AuditEntryPage: {
            /** Results */
            results: components["schemas"]["AuditEntry"][];
            /** Next */
            next: string | null;
        };
        /**
         * Bounds
         * @description The worst case. Each is null where nothing but the budget limits it.
         */
        Bounds: {
            /** Steps */
            steps: number | null;
            /** Modelcalls */
            modelCalls: number | null;
            /** Humananswers */
            humanAnswers: number | null;
            /** Waitingms */
            waitingMs: number | null;
        };
        /** Bundle */
        Bundle: {
            /**
             * Flowstudioexport
             * @constant
             */
            flowstudioExport: 1;
            /** Flows */
            flows: components["schemas"]["BundledFlow"][];
            /** Leftout */
            leftOut?: string[];
        };
        /** BundledFlow */
        BundledFlow: {
            /** Definition */
            definition: {
                [key: string]: Json;
            };
            /** Tests */
            tests?: components["schemas"]["NewTest"][];
        };
        /** CallDecision */
        CallDecision: {
            /**
             * Send
             * @default null
             */
            send?: true | null;
            /**
             * Result
             * @default null
             */
            result?: Json;
        };
        /** CallInDoubt */
        CallInDoubt: {
            /** Id */
            id: string;
            /** Step */
            step: string;
            /** Label */
            label: string;
            /** Input */
            input: Json;
        };
        /** CardView */
        CardView: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Runid
             * Format: uuid
             */
            runId: string;
            /** Flowname */
            flowName: string;
            /** Runtitle */
            runTitle: string;
            /** Step */
            step: string;
            /** Label */
            label: string;
            /** Question */
            question: string;
            /**
             * Form
             * @enum {string}
             */
            form: "choice" | "yes-no" | "text" | "fields";
            /** Options */
            options: Json[] | null;
            /** Fields */
            fields: {
                [key: string]: Json;
            }[] | null;
            /** Enough */
            enough: string | null;
            /** Quorum */
            quorum: number;
            /** Reads */
            reads: components["schemas"]["Fact"][];
            /** Files */
            files: string[];
            /**
             * Status
             * @enum {string}
             */
            status: "open" | "answered" | "expired" | "cancelled";
            /** Askedby */
            askedBy: string | null;
            /** Createdat */
            createdAt: string;
            /** Dueat */
            dueAt: string | null;
            /** Answers */
            answers: components["schemas"]["Vote"][];
            /** Cananswer */
            canAnswer: boolean;
        };
        /** CardViewPage */
        CardViewPage: {
            /** Results */
            results: components["schemas"]["CardView"][];
            /** Next */
            next: string | null;
        };
        /** CheckReport */
        CheckReport: {
            /** Faults */
            faults: components["schemas"]["Fault"][];
            bounds: components["schemas"]["Bounds"] | null;
            reach: components["schemas"]["Reach"];
        };
        /** Comparison */
        Comparison: {
            /** Added */
            added: string[];
            /** Removed */
            removed: string[];
            /** Changed */
            changed: string[];
            /** Sentences */
            sentences: components["schemas"]["Sentence"][];
        };
        /** CreatedToken */
        CreatedToken: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            /**
             * Createdat
             * Format: date-time
             */
            createdAt: string;
            /** Token */
            token: string;
        };
        /** Directory */
        Directory: {
            /** People */
            people: string[];
            /** Groups */
            groups: string[];
        };
        /** Draft */
        Draft: {
            /** Definition */
            definition: Json;
        };
        /** DraftToTest */
        DraftToTest: {
            /**
             * Definition
             * @default null
             */
            definition?: Json;
        };
        /** Fact */
        Fact: {
            /** Path */
            path: string;
            /** Label */
            label: string;
            /** Value */
            value: Json;
            /** Type */
            type: ("text" | "number" | "boolean" | "date" | "choice" | "file" | "person" | "list" | "object") | null;
            /** Currency */
            currency: string | null;
        };
        /** Fault */
        Fault: {
            /** Code */
            code: ("invalid" | "duplicate-name" | "unknown-step" | "unknown-tool" | "unknown-agent" | "unknown-team" | "unknown-flow" | "unknown-value" | "type-mismatch" | "unknown-option" | "bad-template" | "bad-input" | "conflict") | ("unreachable" | "maybe-missing" | "no-otherwise" | "endless" | "over-budget");
            /**
             * Severity
             * @enum {string}
             */
            severity: "error" | "warning";
            /**
             * Step
             * @default null
             */
            step?: string | null;
            /** At */
            at: string;
            /** Message */
            message: string;
        };
        /** FileSummary */
        FileSummary: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            /** Size */
            size: number;
            /** Mediatype */
            mediaType: string;
        };
        /** FlowDetail */
        FlowDetail: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Description */
            description: string | null;
            /** Owner */
            owner: string;
            /** Newestversion */
            newestVersion: number;
            /** Publishedversion */
            publishedVersion: number | null;
            /** Archived */
            archived: boolean;
            /**
             * Updatedat
             * Format: date-time
             */
            updatedAt: string;
            /** Lastrunat */
            lastRunAt: string | null;
            form: components["schemas"]["StartForm"] | null;
            /** Definition */
            definition: Json;
        };
        /** FlowSummary */
        FlowSummary: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Description */
            description: string | null;
            /** Owner */
            owner: string;
            /** Newestversion */
            newestVersion: number;
            /** Publishedversion */
            publishedVersion: number | null;
            /** Archived */
            archived: boolean;
            /**
             * Updatedat
             * Format: date-time
             */
            updatedAt: string;
            /** Lastrunat */
            lastRunAt: string | null;
        };
        /** FlowSummaryPage */
        FlowSummaryPage: {
            /** Results */
            results: components["schemas"]["FlowSummary"][];
            /** Next */
            next: string | null;
        };
        /** FlowTest */
        FlowTest: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            /** Input */
            input: {
                [key: string]: Json;
            };
            /** Outcomes */
            outcomes: {
                [key: string]: Json;
            };
            /** Expect */
            expect: {
                [key: string]: Json;
            };
        };
        /** FlowTestPage */
        FlowTestPage: {
            /** Results */
            results: components["schemas"]["FlowTest"][];
            /** Next */
            next: string | null;
        };
        /** Imported */
        Imported: {
            /** Id */
            id: string;
            /** Imported */
            imported: components["schemas"]["SavedVersion"][];
            /** Reused */
            reused: string[];
            /** Missing */
            missing: string[];
        };
        /** Me */
        Me: {
            /** Name */
            name: string;
            /** Email */
            email: string;
            /** Roles */
            roles: components["schemas"]["Role"][];
            /** Groups */
            groups: string[];
            workspace: components["schemas"]["WorkspaceSummary"];
        };
        /** NewAnswer */
        NewAnswer: {
            /** Value */
            value: Json;
            /**
             * Comment
             * @default null
             */
            comment?: string | null;
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
        };
        /** NewCopy */
        NewCopy: {
            /**
             * Name
             * @default null
             */
            name?: string | null;
        };
        /** NewFlow */
        NewFlow: {
            /** Definition */
            definition: Json;
            /**
             * Note
             * @default null
             */
            note?: string | null;
        };
        /** NewPerson */
        NewPerson: {
            /** Name */
            name: string;
            /**
             * Email
             * @default null
             */
            email?: string | null;
            /**
             * Password
             * @default null
             */
            password?: string | null;
            /** Roles */
            roles: components["schemas"]["Role"][];
            /**
             * Groups
             * @default null
             */
            groups?: string[] | null;
            /**
             * Manager
             * @default null
             */
            manager?: string | null;
        };
        /** NewRun */
        NewRun: {
            /** Input */
            input?: Json;
            /**
             * Version
             * @default null
             */
            version?: number | null;
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
        };
        /** NewTest */
        NewTest: {
            /** Name */
            name: string;
            /** Input */
            input?: {
                [key: string]: Json;
            };
            /** Outcomes */
            outcomes?: {
                [key: string]: Json;
            };
            /** Expect */
            expect?: {
                [key: string]: Json;
            };
        };
        /** NewToken */
        NewToken: {
            /** Name */
            name: string;
        };
        /** NewVersion */
        NewVersion: {
            /** Definition */
            definition: Json;
            /** Baseversion */
            baseVersion: number;
            /**
             * Note
             * @default null
             */
            note?: string | null;
        };
        /** PasswordChange */
        PasswordChange: {
            /** Current */
            current: string;
            /** New */
            new: string;
        };
        /** FlowChange */
        PatchedFlowChange: {
            /** Archived */
            archived: boolean;
        };
        /**
         * PersonChange
         * @description What is left out stays as it is. An `email` or `manager` of null is removed.
         */
        PatchedPersonChange: {
            /**
             * Email
             * @default null
             */
            email?: string | null;
            /**
             * Password
             * @default null
             */
            password?: string | null;
            /**
             * Roles
             * @default null
             */
            roles?: components["schemas"]["Role"][] | null;
            /**
             * Groups
             * @default null
             */
            groups?: string[] | null;
            /**
             * Manager
             * @default null
             */
            manager?: string | null;
            /**
             * Active
             * @default null
             */
            active?: boolean | null;
        };
        /** Person */
        Person: {
            /** Name */
            name: string;
            /** Email */
            email: string;
            /** Roles */
            roles: components["schemas"]["Role"][];
            /** Groups */
            groups: string[];
            /** Manager */
            manager: string | null;
            /** Active */
            active: boolean;
        };
        /** PersonPage */
        PersonPage: {
            /** Results */
            results: components["schemas"]["Person"][];
            /** Next */
            next: string | null;
        };
        /** Pins */
        Pins: {
            /** Flows */
            flows: {
                [key: string]: number;
            };
        };
        /** ProblemDocument */
        ProblemDocument: {
            /** Type */
            type: string;
            /** Title */
            title: string;
            /** Status */
            status: number;
            /** Detail */
            detail: string;
            /**
             * Faults
             * @default []
             */
            faults?: components["schemas"]["Fault"][];
        } & {
            [key: string]: Json;
        };
        /** Publication */
        Publication: {
            /** Id */
            id: string;
            /** Version */
            version: number;
            /** Faults */
            faults: components["schemas"]["Fault"][];
            /** Breaks */
            breaks: string[];
        };
        /** Reach */
        Reach: {
            /** Values */
            values: components["schemas"]["ReachValue"][];
            /** Steps */
            steps: {
                [key: string]: components["schemas"]["ReachMasks"];
            };
            /** After */
            after: {
                [key: string]: components["schemas"]["ReachMasks"];
            };
        };
        /** ReachField */
        ReachField: {
            /** Name */
            name: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /** Optional */
            optional: boolean;
            type: components["schemas"]["ReachType"];
        };
        /**
         * ReachMasks
         * @description Hexadecimal; bit i stands for `values[i]`. No value is in both.
         */
        ReachMasks: {
            /** Sure */
            sure: string;
            /** Maybe */
            maybe: string;
        };
        /** ReachType */
        ReachType: {
            /** Type */
            type: ("text" | "number" | "boolean" | "date" | "choice" | "file" | "person" | "list" | "object") | "any";
            /**
             * Options
             * @default null
             */
            options?: string[] | null;
            /**
             * Currency
             * @default null
             */
            currency?: string | null;
            /** @default null */
            items?: components["schemas"]["ReachType"] | null;
            /**
             * Fields
             * @default null
             */
            fields?: components["schemas"]["ReachField"][] | null;
        };
        /**
         * ReachValue
         * @description A path is listed again only where other steps see it with another type; no step sees it twice.
         */
        ReachValue: {
            /** Path */
            path: string;
            /** Name */
            name: string;
            /** Label */
            label: string;
            /** From */
            from: string | null;
            type: components["schemas"]["ReachType"];
        };
        /** ReplayChoice */
        ReplayChoice: {
            /** Version */
            version: number;
            /**
             * Limit
             * @default null
             */
            limit?: number | null;
        };
        /** ReplayReport */
        ReplayReport: {
            /** Same */
            same: number;
            /** Different */
            different: number;
            /** Undetermined */
            undetermined: number;
            /** Runs */
            runs: components["schemas"]["ReplayedRun"][];
            /** Summary */
            summary: string[];
        };
        /** ReplayedRun */
        ReplayedRun: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Title */
            title: string;
            /**
             * Verdict
             * @enum {string}
             */
            verdict: "same" | "different" | "undetermined";
            /** Reason */
            reason: string;
            /** Skipped */
            skipped: string[];
            /** Added */
            added: string[];
            before: components["schemas"]["RunEnding"];
            after: components["schemas"]["RunEnding"] | null;
        };
        /** Retry */
        Retry: {
            /** Decisions */
            decisions?: {
                [key: string]: components["schemas"]["CallDecision"];
            };
        };
        /**
         * Role
         * @enum {string}
         */
        Role: "member" | "author" | "reviewer" | "auditor" | "admin";
        /** RunBudget */
        RunBudget: {
            /** Maxsteps */
            maxSteps: number;
            /**
             * Maxcostminorunits
             * @default null
             */
            maxCostMinorUnits: JsonNumber | null;
            /**
             * Maxwallclockms
             * @default null
             */
            maxWallClockMs: number | null;
        };
        /** RunDetail */
        RunDetail: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Flowid */
            flowId: string;
            /** Flowname */
            flowName: string;
            /** Flowversion */
            flowVersion: number;
            /** Title */
            title: string;
            /**
             * Status
             * @enum {string}
             */
            status: "running" | "waiting" | "completed" | "failed" | "cancelled";
            /** Currentstep */
            currentStep: string | null;
            spend: components["schemas"]["Spend"];
            /** Outcome */
            outcome: string | null;
            /** Message */
            message: string | null;
            error: components["schemas"]["RunError"] | null;
            /** Waitingfor */
            waitingFor: components["schemas"]["Waiting"][];
            /** Needsattention */
            needsAttention: boolean;
            /** Startedby */
            startedBy: string | null;
            /** Startedat */
            startedAt: string;
            /** Finishedat */
            finishedAt: string | null;
            /** Retryof */
            retryOf: string | null;
            /** Retriedas */
            retriedAs: string | null;
            /** Seq */
            seq: number;
            /**
             * State
             * @default null
             */
            state?: {
                [key: string]: Json;
            } | null;
            /** Output */
            output: Json;
            budget: components["schemas"]["RunBudget"];
            pins: components["schemas"]["Pins"];
            /** Holdsvalues */
            holdsValues: boolean;
            /** Indoubt */
            inDoubt: components["schemas"]["CallInDoubt"][];
        };
        /** RunEnding */
        RunEnding: {
            /**
             * Status
             * @enum {string}
             */
            status: "running" | "waiting" | "completed" | "failed" | "cancelled";
            /** Outcome */
            outcome: string | null;
        };
        /** RunError */
        RunError: {
            /**
             * Kind
             * @enum {string}
             */
            kind: "step-failed" | "provider" | "schema" | "timeout" | "interrupted" | "unavailable" | "missing-value" | "no-branch" | "nobody" | "too-many" | "too-large" | "unconverged" | "child" | "escalated" | "cancelled" | "depth" | "budget-steps" | "budget-cost" | "budget-time";
            /** Step */
            step: string | null;
            /** Message */
            message: string;
        };
        /**
         * RunEvent
         * @description Which keys an event has depends on its type; docs/api.md lists them.
         */
        RunEvent: {
            /** Seq */
            seq: number;
            /** At */
            at: string;
            /**
             * Type
             * @enum {string}
             */
            type: "run-started" | "run-ended" | "run-retried" | "values-released" | "frame-started" | "frame-resumed" | "frame-ended" | "step-started" | "step-completed" | "step-skipped" | "step-failed" | "step-stopped" | "late-result" | "assigned" | "notice" | "signal-received" | "card-answered" | "card-escalated";
            /**
             * Step
             * @default null
             */
            step?: string | null;
            /**
             * Frame
             * @default null
             */
            frame?: number | null;
            /**
             * By
             * @default null
             */
            by?: string | null;
            /**
             * Input
             * @default null
             */
            input?: Json;
            /**
             * Flowid
             * @default null
             */
            flowId?: string | null;
            /**
             * Flowversion
             * @default null
             */
            flowVersion?: number | null;
            /**
             * Retryof
             * @default null
             */
            retryOf?: string | null;
            /**
             * Runid
             * @default null
             */
            runId?: string | null;
            /**
             * Parent
             * @default null
             */
            parent?: number | null;
            /**
             * Kind
             * @default null
             */
            kind?: ("subflow" | "pass" | "item" | "branch") | null;
            /**
             * Index
             * @default null
             */
            index?: number | null;
            /**
             * Count
             * @default null
             */
            count?: number | null;
            /**
             * Name
             * @default null
             */
            name?: string | null;
            /**
             * Values
             * @default null
             */
            values?: {
                [key: string]: Json;
            } | null;
            /**
             * Attempt
             * @default null
             */
            attempt?: number | null;
            /**
             * Key
             * @default null
             */
            key?: string | null;
            /**
             * Prompt
             * @default null
             */
            prompt?: string | null;
            /**
             * Question
             * @default null
             */
            question?: string | null;
            /**
             * Until
             * @default null
             */
            until?: string | null;
            /**
             * Signal
             * @default null
             */
            signal?: string | null;
            /**
             * Result
             * @default null
             */
            result?: Json;
            /**
             * Assignto
             * @default null
             */
            assignTo?: string | null;
            /**
             * Next
             * @default null
             */
            next?: string | null;
            /**
             * Case
             * @default null
             */
            case?: number | "otherwise" | null;
            /**
             * Bydefault
             * @default null
             */
            byDefault?: boolean | null;
            /**
             * Costminorunits
             * @default null
             */
            costMinorUnits?: JsonNumber | null;
            /** @default null */
            error?: components["schemas"]["RunError"] | null;
            /**
             * Action
             * @default null
             */
            action?: ("retry" | "skip" | "fail" | "escalate") | null;
            /**
             * Retryat
             * @default null
             */
            retryAt?: string | null;
            /**
             * Message
             * @default null
             */
            message?: string | null;
            /**
             * Status
             * @default null
             */
            status?: ("running" | "waiting" | "completed" | "failed" | "cancelled") | null;
            /**
             * Outcome
             * @default null
             */
            outcome?: string | null;
            /**
             * Output
             * @default null
             */
            output?: Json;
            /**
             * Payload
             * @default null
             */
            payload?: Json;
            /**
             * Value
             * @default null
             */
            value?: Json;
            /**
             * Comment
             * @default null
             */
            comment?: string | null;
            /**
             * Checkpointid
             * @default null
             */
            checkpointId?: string | null;
            /**
             * People
             * @default null
             */
            people?: string[] | null;
        } & {
            [key: string]: Json;
        };
        /** RunEventPage */
        RunEventPage: {
            /** Results */
            results: components["schemas"]["RunEvent"][];
            /** Next */
            next: string | null;
        };
        /** RunScenario */
        RunScenario: {
            /** Input */
            input: {
                [key: string]: Json;
            };
            /** Outcomes */
            outcomes: {
                [key: string]: Json;
            };
            /** Expect */
            expect: {
                [key: string]: Json;
            };
        };
        /** RunSummary */
        RunSummary: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Flowid */
            flowId: string;
            /** Flowname */
            flowName: string;
            /** Flowversion */
            flowVersion: number;
            /** Title */
            title: string;
            /**
             * Status
             * @enum {string}
             */
            status: "running" | "waiting" | "completed" | "failed" | "cancelled";
            /** Currentstep */
            currentStep: string | null;
            spend: components["schemas"]["Spend"];
            /** Outcome */
            outcome: string | null;
            /** Message */
            message: string | null;
            error: components["schemas"]["RunError"] | null;
            /** Waitingfor */
            waitingFor: components["schemas"]["Waiting"][];
            /** Needsattention */
            needsAttention: boolean;
            /** Startedby */
            startedBy: string | null;
            /** Startedat */
            startedAt: string;
            /** Finishedat */
            finishedAt: string | null;
            /** Retryof */
            retryOf: string | null;
            /** Retriedas */
            retriedAs: string | null;
            /** Seq */
            seq: number;
        };
        /** RunSummaryPage */
        RunSummaryPage: {
            /** Results */
            results: components["schemas"]["RunSummary"][];
            /** Next */
            next: string | null;
        };
        /** SavedVersion */
        SavedVersion: {
            /** Id */
            id: string;
            /** Version */
            version: number;
            /** Faults */
            faults: components["schemas"]["Fault"][];
            /** Tests */
            tests: components["schemas"]["TestVerdict"][];
        };
        /** Sentence */
        Sentence: {
            /**
             * Step
             * @default null
             */
            step?: string | null;
            /** Text */
            text: string;
        };
        /** Spend */
        Spend: {
            /** Steps */
            steps: number;
            /** Costminorunits */
            costMinorUnits: JsonNumber;
        };
        /** StartForm */
        StartForm: {
            /** Name */
            name: string;
            /** Description */
            description: string | null;
            /** Input */
            input: {
                [key: string]: Json;
            }[] | null;
        };
        /** TestReport */
        TestReport: {
            /** Results */
            results: components["schemas"]["TestVerdict"][];
            /** Unvisited */
            unvisited: string[];
        };
        /** TestVerdict */
        TestVerdict: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            /** Passed */
            passed: boolean;
            /** Mismatches */
            mismatches: string[];
            /** Visited */
            visited: string[];
        };
        /** TokenSummary */
        TokenSummary: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            /**
             * Createdat
             * Format: date-time
             */
            createdAt: string;
        };
        /** TokenSummaryPage */
        TokenSummaryPage: {
            /** Results */
            results: components["schemas"]["TokenSummary"][];
            /** Next */
            next: string | null;
        };
        /** Tool */
        Tool: {
            /** Name */
            name: string;
            /** Title */
            title: string;
            /** Description */
            description: string;
            /** Inputschema */
            inputSchema: {
                [key: string]: Json;
            };
            /** Outputschema */
            outputSchema: {
                [key: string]: Json;
            } | null;
            /** Pure */
            pure: boolean;
        };
        /** ToolPage */
        ToolPage: {
            /** Results */
            results: components["schemas"]["Tool"][];
            /** Next */
            next: string | null;
        };
        /** TwoDrafts */
        TwoDrafts: {
            /** Before */
            before: Json;
            /** After */
            after: Json;
        };
        /** Version */
        Version: {
            /** Version */
            version: number;
            /** Author */
            author: string;
            /**
             * Createdat
             * Format: date-time
             */
            createdAt: string;
            /** Note */
            note: string;
            /** Published */
            published: boolean;
            /** Definition */
            definition: Json;
        };
        /** VersionChoice */
        VersionChoice: {
            /** Version */
            version: number;
        };
        /** VersionSummary */
        VersionSummary: {
            /** Version */
            version: number;
            /** Author */
            author: string;
            /**
             * Createdat
             * Format: date-time
             */
            createdAt: string;
            /** Note */
            note: string;
            /** Published */
            published: boolean;
        };
        /** VersionSummaryPage */
        VersionSummaryPage: {
            /** Results */
            results: components["schemas"]["VersionSummary"][];
            /** Next */
            next: string | null;
        };
        /** Vote */
        Vote: {
            /** By */
            by: string;
            /** Value */
            value: Json;
            /** Comment */
            comment: string | null;
            /** At */
            at: string;
        };
        /** Waiting */
        Waiting: {
            /**
             * Kind
             * @enum {string}
             */
            kind: "checkpoint" | "timer" | "signal" | "retry";
            /** Step */
            step: string;
            /** Label */
            label: string;
            /** Dueat */
            dueAt: string | null;
            /**
             * Signal
             * @default null
             */
            signal: string | null;
            /**
             * People
             * @default null
             */
            people: string[] | null;
        };
        /** WaitingAt */
        WaitingAt: {
            /** Step */
            step: string;
            /** Flowid */
            flowId: string;
            /**
             * Kind
             * @enum {string}
             */
            kind: "tool" | "agent" | "team" | "when" | "checkpoint" | "signal" | "subflow";
            /**
             * Input
             * @default null
             */
            input: Json;
            /**
             * Prompt
             * @default null
             */
            prompt: string | null;
            /**
             * Question
             * @default null
             */
            question: string | null;
            /**
             * Options
             * @default null
             */
            options: Json[] | null;
            /**
             * Fields
             * @default null
             */
            fields: {
                [key: string]: Json;
            }[] | null;
            /**
             * Enough
             * @default null
             */
            enough: string | null;
            /** Cantimeout */
            canTimeOut: boolean;
        };
        /** Walk */
        Walk: {
            /** Definition */
            definition: Json;
            /** Input */
            input?: Json;
            /** Outcomes */
            outcomes?: {
                [key: string]: Json;
            };
            /** Expect */
            expect?: {
                [key: string]: Json;
            };
        };
        /** WalkReport */
        WalkReport: {
            /** Result */
            result: {
                [key: string]: Json;
            };
            /** Mismatches */
            mismatches: string[];
            /** Events */
            events: {
                [key: string]: Json;
            }[];
            waitingAt: components["schemas"]["WaitingAt"] | null;
        };
        /** WorkspaceSummary */
        WorkspaceSummary: {
            /** Name */
            name: string;
            /** Timezone */
            timezone: string;
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export type operations = Record<string, never>;
