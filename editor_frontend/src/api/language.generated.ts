// Written by `npm run generate`. Do not edit.
import type { Json, JsonNumber } from "./json";

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** AgentStep */
        AgentStep: {
            /** Name */
            name: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Note
             * @default null
             */
            note?: string | null;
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
            /** @default null */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * Timeoutms
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * Requires
             * @default null
             */
            requires?: string[] | null;
            /** @default null */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "agent";
            /**
             * Agentid
             * @default null
             */
            agentId?: string | null;
            /**
             * Agentfrom
             * @default null
             */
            agentFrom?: string | null;
            /**
             * Among
             * @default null
             */
            among?: string[] | null;
            /** Prompt */
            prompt: string;
            /**
             * Instructions
             * @default null
             */
            instructions?: string | null;
            /**
             * Reads
             * @default null
             */
            reads?: string[] | null;
            /**
             * Attachments
             * @default null
             */
            attachments?: string[] | null;
            /**
             * Output
             * @default null
             */
            output?: components["schemas"]["NamedField"][] | null;
            /**
             * Memory
             * @default null
             */
            memory?: string | null;
            /**
             * Verdict
             * @default null
             */
            verdict?: string | null;
        };
        /** Assignees */
        Assignees: {
            /**
             * Users
             * @default null
             */
            users?: string[] | null;
            /**
             * Groups
             * @default null
             */
            groups?: string[] | null;
            /**
             * From
             * @default null
             */
            from?: string | null;
        };
        /** BranchStep */
        BranchStep: {
            /** Name */
            name: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Note
             * @default null
             */
            note?: string | null;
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
            /** @default null */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * Timeoutms
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * Requires
             * @default null
             */
            requires?: string[] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "branch";
            /** Cases */
            cases: components["schemas"]["Case"][];
            /**
             * Otherwise
             * @default null
             */
            otherwise?: string | null;
            /**
             * Agentid
             * @default null
             */
            agentId?: string | null;
        };
        /** Budget */
        Budget: {
            /** Maxsteps */
            maxSteps: number;
            /**
             * Maxcostminorunits
             * @default null
             */
            maxCostMinorUnits?: JsonNumber | null;
            /**
             * Maxwallclockms
             * @default null
             */
            maxWallClockMs?: number | null;
        };
        /** Case */
        Case: {
            /**
             * Path
             * @default null
             */
            path?: string | null;
            /**
             * Operator
             * @default null
             */
            operator?: ("exists" | "absent" | "equals" | "not-equals" | "greater-than" | "less-than" | "contains") | null;
            /**
             * Value
             * @default null
             */
            value?: string | JsonNumber | boolean | null;
            /**
             * Valuepath
             * @default null
             */
            valuePath?: string | null;
            /**
             * All
             * @default null
             */
            all?: components["schemas"]["Condition"][] | null;
            /**
             * Any
             * @default null
             */
            any?: components["schemas"]["Condition"][] | null;
            /** Next */
            next: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * When
             * @default null
             */
            when?: string | null;
        };
        /** CheckpointStep */
        CheckpointStep: {
            /** Name */
            name: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Note
             * @default null
             */
            note?: string | null;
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
            /** @default null */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * Timeoutms
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * Requires
             * @default null
             */
            requires?: string[] | null;
            /** @default null */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "checkpoint";
            /** Question */
            question: string;
            /**
             * Options
             * @default null
             */
            options?: string[] | null;
            /**
             * Optionsfrom
             * @default null
             */
            optionsFrom?: string | null;
            /**
             * Form
             * @default null
             */
            form?: "yes-no" | null;
            /**
             * Fields
             * @default null
             */
            fields?: components["schemas"]["NamedField"][] | null;
            /**
             * Reads
             * @default null
             */
            reads?: string[] | null;
            /** @default null */
            assignees?: components["schemas"]["Assignees"] | null;
            /**
             * Excludestarter
             * @default false
             */
            excludeStarter?: boolean;
            /**
             * Excludeanswerersof
             * @default null
             */
            excludeAnswerersOf?: string[] | null;
            /**
             * Quorum
             * @default null
             */
            quorum?: number | null;
            /**
             * Veto
             * @default null
             */
            veto?: string | boolean | null;
            /**
             * Remindafterms
             * @default null
             */
            remindAfterMs?: number | null;
            /** @default null */
            escalate?: components["schemas"]["Escalation"] | null;
            /**
             * Default
             * @default null
             */
            default?: Json;
            /**
             * Enough
             * @default null
             */
            enough?: string | null;
            /**
             * Detailsto
             * @default null
             */
            detailsTo?: string | null;
        };
        /**
         * Condition
         * @description One comparison, or `all` or `any` of several conditions.
         */
        Condition: {
            /**
             * Path
             * @default null
             */
            path?: string | null;
            /**
             * Operator
             * @default null
             */
            operator?: ("exists" | "absent" | "equals" | "not-equals" | "greater-than" | "less-than" | "contains") | null;
            /**
             * Value
             * @default null
             */
            value?: string | JsonNumber | boolean | null;
            /**
             * Valuepath
             * @default null
             */
            valuePath?: string | null;
            /**
             * All
             * @default null
             */
            all?: components["schemas"]["Condition"][] | null;
            /**
             * Any
             * @default null
             */
            any?: components["schemas"]["Condition"][] | null;
        };
        /** DoneStep */
        DoneStep: {
            /** Name */
            name: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Note
             * @default null
             */
            note?: string | null;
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
            /** @default null */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * Timeoutms
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * Requires
             * @default null
             */
            requires?: string[] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "done";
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
             * Message
             * @default null
             */
            message?: string | null;
        };
        /** Escalation */
        Escalation: {
            /** Afterms */
            afterMs: number;
            assignees: components["schemas"]["Assignees"];
        };
        /** Fault */
        Fault: {
            /** Code */
            code: ("invalid" | "duplicate-name" | "unknown-step" | "unknown-tool" | "unknown-agent" | "unknown-team" | "unknown-flow" | "unknown-value" | "type-mismatch" | "unknown-option" | "bad-template" | "bad-input" | "conflict") | ("unreachable" | "maybe-missing" | "no-otherwise" | "endless" | "over-budget" | "unknown-connection");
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
        /** Flow */
        Flow: {
            /** Id */
            id: string;
            /**
             * Version
             * @default null
             */
            version?: number | null;
            /** Name */
            name: string;
            /**
             * Description
             * @default null
             */
            description?: string | null;
            /**
             * Title
             * @default null
             */
            title?: string | null;
            /**
             * Input
             * @default null
             */
            input?: components["schemas"]["NamedField"][] | null;
            /**
             * Uniqueby
             * @default null
             */
            uniqueBy?: string[] | null;
            /** Steps */
            steps: (components["schemas"]["ToolStep"] | components["schemas"]["AgentStep"] | components["schemas"]["TeamStep"] | components["schemas"]["BranchStep"] | components["schemas"]["WaitStep"] | components["schemas"]["CheckpointStep"] | components["schemas"]["SubflowStep"] | components["schemas"]["LoopStep"] | components["schemas"]["MapStep"] | components["schemas"]["ParallelStep"] | components["schemas"]["DoneStep"])[];
            /** Start */
            start: string;
            budget: components["schemas"]["Budget"];
            /**
             * Maxdepth
             * @default 5
             */
            maxDepth?: number;
            /**
             * Strict
             * @default false
             */
            strict?: boolean;
            /**
             * Layout
             * @default null
             */
            layout?: Json;
        };
        /**
         * ItemField
         * @description A field without a name: the items of a list.
         */
        ItemField: {
            /**
             * Type
             * @enum {string}
             */
            type: "text" | "number" | "boolean" | "date" | "choice" | "file" | "person" | "list" | "object";
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Help
             * @default null
             */
            help?: string | null;
            /**
             * Required
             * @default true
             */
            required?: boolean;
            /**
             * Default
             * @default null
             */
            default?: Json;
            /**
             * Options
             * @default null
             */
            options?: string[] | null;
            /** @default null */
            items?: components["schemas"]["ItemField"] | null;
            /**
             * Fields
             * @default null
             */
            fields?: components["schemas"]["NamedField"][] | null;
            /**
             * Currency
             * @default null
             */
            currency?: string | null;
        };
        /** LoopStep */
        LoopStep: {
            /** Name */
            name: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Note
             * @default null
             */
            note?: string | null;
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
            /** @default null */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * Timeoutms
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * Requires
             * @default null
             */
            requires?: string[] | null;
            /** @default null */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "loop";
            /** Steps */
            steps: (components["schemas"]["ToolStep"] | components["schemas"]["AgentStep"] | components["schemas"]["TeamStep"] | components["schemas"]["BranchStep"] | components["schemas"]["WaitStep"] | components["schemas"]["CheckpointStep"] | components["schemas"]["SubflowStep"] | components["schemas"]["LoopStep"] | components["schemas"]["MapStep"] | components["schemas"]["ParallelStep"] | components["schemas"]["DoneStep"])[];
            /** Start */
            start: string;
            until: components["schemas"]["Condition"];
            /** Max */
            max: number;
            /** @default null */
            giveUp?: components["schemas"]["Condition"] | null;
            /**
             * Ledger
             * @default false
             */
            ledger?: boolean;
        };
        /** MapStep */
        MapStep: {
            /** Name */
            name: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Note
             * @default null
             */
            note?: string | null;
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
            /** @default null */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * Timeoutms
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * Requires
             * @default null
             */
            requires?: string[] | null;
            /** @default null */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "map";
            /** Over */
            over: string | Json[];
            /**
             * As
             * @default item
             */
            as?: string;
            /** Steps */
            steps: (components["schemas"]["ToolStep"] | components["schemas"]["AgentStep"] | components["schemas"]["TeamStep"] | components["schemas"]["BranchStep"] | components["schemas"]["WaitStep"] | components["schemas"]["CheckpointStep"] | components["schemas"]["SubflowStep"] | components["schemas"]["LoopStep"] | components["schemas"]["MapStep"] | components["schemas"]["ParallelStep"] | components["schemas"]["DoneStep"])[];
            /** Start */
            start: string;
            /**
             * Max
             * @default 1000
             */
            max?: number;
            /**
             * Concurrency
             * @default 1
             */
            concurrency?: number;
            /**
             * Failfast
             * @default false
             */
            failFast?: boolean;
            /**
             * Ledger
             * @default false
             */
            ledger?: boolean;
        };
        /** NamedField */
        NamedField: {
            /**
             * Type
             * @enum {string}
             */
            type: "text" | "number" | "boolean" | "date" | "choice" | "file" | "person" | "list" | "object";
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Help
             * @default null
             */
            help?: string | null;
            /**
             * Required
             * @default true
             */
            required?: boolean;
            /**
             * Default
             * @default null
             */
            default?: Json;
            /**
             * Options
             * @default null
             */
            options?: string[] | null;
            /** @default null */
            items?: components["schemas"]["ItemField"] | null;
            /**
             * Fields
             * @default null
             */
            fields?: components["schemas"]["NamedField"][] | null;
            /**
             * Currency
             * @default null
             */
            currency?: string | null;
            /** Name */
            name: string;
        };
        /** OnFailure */
        OnFailure: {
            /**
             * Action
             * @enum {string}
             */
            action: "retry" | "skip" | "fail" | "escalate";
            /**
             * Maxattempts
             * @default 3
             */
            maxAttempts?: number;
            /**
             * Backoffms
             * @default 0
             */
            backoffMs?: number;
            /**
             * Next
             * @default null
             */
            next?: string | null;
            /**
             * Assignto
             * @default null
             */
            assignTo?: string | null;
        };
        /** ParallelBranch */
        ParallelBranch: {
            /** Name */
            name: string;
            /** Steps */
            steps: (components["schemas"]["ToolStep"] | components["schemas"]["AgentStep"] | components["schemas"]["TeamStep"] | components["schemas"]["BranchStep"] | components["schemas"]["WaitStep"] | components["schemas"]["CheckpointStep"] | components["schemas"]["SubflowStep"] | components["schemas"]["LoopStep"] | components["schemas"]["MapStep"] | components["schemas"]["ParallelStep"] | components["schemas"]["DoneStep"])[];
            /** Start */
            start: string;
        };
        /** ParallelStep */
        ParallelStep: {
            /** Name */
            name: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Note
             * @default null
             */
            note?: string | null;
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
            /** @default null */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * Timeoutms
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * Requires
             * @default null
             */
            requires?: string[] | null;
            /** @default null */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "parallel";
            /** Branches */
            branches: components["schemas"]["ParallelBranch"][];
            /**
             * Failfast
             * @default false
             */
            failFast?: boolean;
        };
        /** SubflowStep */
        SubflowStep: {
            /** Name */
            name: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Note
             * @default null
             */
            note?: string | null;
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
            /** @default null */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * Timeoutms
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * Requires
             * @default null
             */
            requires?: string[] | null;
            /** @default null */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "subflow";
            /** Flowid */
            flowId: string;
            /** Input */
            input?: {
                [key: string]: Json;
            } | string;
        };
        /** TeamStep */
        TeamStep: {
            /** Name */
            name: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Note
             * @default null
             */
            note?: string | null;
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
            /** @default null */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * Timeoutms
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * Requires
             * @default null
             */
            requires?: string[] | null;
            /** @default null */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "team";
            /** Teamid */
            teamId: string;
            /** Prompt */
            prompt: string;
            /**
             * Attachments
             * @default null
             */
            attachments?: string[] | null;
        };
        /** ToolStep */
        ToolStep: {
            /** Name */
            name: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Note
             * @default null
             */
            note?: string | null;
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
            /** @default null */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * Timeoutms
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * Requires
             * @default null
             */
            requires?: string[] | null;
            /** @default null */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "tool";
            /** Tool */
            tool: string;
            /** Input */
            input?: {
                [key: string]: Json;
            } | string;
        };
        /** WaitStep */
        WaitStep: {
            /** Name */
            name: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * Note
             * @default null
             */
            note?: string | null;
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
            /** @default null */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * Timeoutms
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * Requires
             * @default null
             */
            requires?: string[] | null;
            /** @default null */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "wait";
            /**
             * Forms
             * @default null
             */
            forMs?: number | null;
            /**
             * Until
             * @default null
             */
            until?: string | null;
            /**
             * Forsignal
             * @default null
             */
            forSignal?: string | null;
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
