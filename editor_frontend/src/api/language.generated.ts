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
             * name for the result
             * @default null
             */
            assignTo?: string | null;
            /**
             * next step
             * @default null
             */
            next?: string | null;
            /**
             * rule for failure
             * @default null
             */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * time limit
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * list of needed values
             * @default null
             */
            requires?: string[] | null;
            /**
             * condition for skipping
             * @default null
             */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "agent";
            /**
             * agent
             * @default null
             */
            agentId?: string | null;
            /**
             * value that names the agent
             * @default null
             */
            agentFrom?: string | null;
            /**
             * list of allowed agents
             * @default null
             */
            among?: string[] | null;
            /** Prompt */
            prompt: string;
            /**
             * set of instructions
             * @default null
             */
            instructions?: string | null;
            /**
             * list of values to show
             * @default null
             */
            reads?: string[] | null;
            /**
             * list of attachments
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
             * list of people
             * @default null
             */
            users?: string[] | null;
            /**
             * list of groups
             * @default null
             */
            groups?: string[] | null;
            /**
             * value that names a person
             * @default null
             */
            from?: string | null;
            /**
             * rule that they need not be reviewers
             * @default false
             */
            anyRole?: boolean;
            /**
             * list of groups that the person must be in
             * @default null
             */
            within?: string[] | null;
            /**
             * value with a guest’s email address
             * @default null
             */
            guest?: string | null;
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
             * name for the result
             * @default null
             */
            assignTo?: string | null;
            /**
             * next step
             * @default null
             */
            next?: string | null;
            /**
             * rule for failure
             * @default null
             */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * time limit
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * list of needed values
             * @default null
             */
            requires?: string[] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "branch";
            /** list of cases */
            cases: components["schemas"]["Case"][];
            /**
             * route for “otherwise”
             * @default null
             */
            otherwise?: string | null;
            /**
             * agent
             * @default null
             */
            agentId?: string | null;
        };
        /**
         * Breach
         * @description One route on which a call is made without the approval that a rule asks for.
         */
        Breach: {
            /** Rule */
            rule: string;
            /** Route */
            route: string[];
            /** Input */
            input: {
                [key: string]: Json;
            };
            /** Outcomes */
            outcomes: {
                [key: string]: {
                    [key: string]: Json;
                }[];
            };
        };
        /** Budget */
        Budget: {
            /** step limit */
            maxSteps: number;
            /**
             * cost limit
             * @default null
             */
            maxCostMinorUnits?: JsonNumber | null;
            /**
             * time limit
             * @default null
             */
            maxWallClockMs?: number | null;
        };
        /** Calculation */
        Calculation: {
            /** Tool */
            tool: string;
            /** Input */
            input?: {
                [key: string]: Json;
            };
        };
        /** Case */
        Case: {
            /**
             * value to look at
             * @default null
             */
            path?: string | null;
            /**
             * way to compare
             * @default null
             */
            operator?: ("exists" | "absent" | "equals" | "not-equals" | "greater-than" | "less-than" | "contains") | null;
            /**
             * value to compare with
             * @default null
             */
            value?: string | JsonNumber | boolean | null;
            /**
             * value to compare with
             * @default null
             */
            valuePath?: string | null;
            /**
             * list of conditions
             * @default null
             */
            all?: components["schemas"]["Condition"][] | null;
            /**
             * list of conditions
             * @default null
             */
            any?: components["schemas"]["Condition"][] | null;
            /** next step */
            next: string;
            /**
             * Label
             * @default null
             */
            label?: string | null;
            /**
             * question for the agent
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
             * name for the result
             * @default null
             */
            assignTo?: string | null;
            /**
             * next step
             * @default null
             */
            next?: string | null;
            /**
             * rule for failure
             * @default null
             */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * time limit
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * list of needed values
             * @default null
             */
            requires?: string[] | null;
            /**
             * condition for skipping
             * @default null
             */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "checkpoint";
            /** Question */
            question: string;
            /**
             * list of choices
             * @default null
             */
            options?: string[] | null;
            /**
             * list to choose from
             * @default null
             */
            optionsFrom?: string | null;
            /**
             * kind of answer
             * @default null
             */
            form?: "yes-no" | null;
            /**
             * list of fields
             * @default null
             */
            fields?: components["schemas"]["NamedField"][] | null;
            /**
             * list of values to show
             * @default null
             */
            reads?: string[] | null;
            /**
             * list of who may answer
             * @default null
             */
            assignees?: components["schemas"]["Assignees"] | null;
            /**
             * rule that the starter may not answer
             * @default false
             */
            excludeStarter?: boolean;
            /**
             * list of steps whose answerers may not answer
             * @default null
             */
            excludeAnswerersOf?: string[] | null;
            /**
             * number of people who must agree
             * @default null
             */
            quorum?: number | null;
            /**
             * answer that decides at once
             * @default null
             */
            veto?: string | boolean | null;
            /**
             * list of answers that approve
             * @default null
             */
            approves?: (string | boolean)[] | null;
            /**
             * time until a reminder
             * @default null
             */
            remindAfterMs?: number | null;
            /**
             * rule for asking more people
             * @default null
             */
            escalate?: components["schemas"]["Escalation"] | null;
            /**
             * Default
             * @default null
             */
            default?: Json;
            /**
             * button that declines to choose
             * @default null
             */
            enough?: string | null;
            /**
             * name for the answer’s details
             * @default null
             */
            detailsTo?: string | null;
            /**
             * button that sends the request back
             * @default false
             */
            sendBack?: boolean;
        };
        /**
         * Condition
         * @description One comparison, or `all` or `any` of several conditions.
         */
        Condition: {
            /**
             * value to look at
             * @default null
             */
            path?: string | null;
            /**
             * way to compare
             * @default null
             */
            operator?: ("exists" | "absent" | "equals" | "not-equals" | "greater-than" | "less-than" | "contains") | null;
            /**
             * value to compare with
             * @default null
             */
            value?: string | JsonNumber | boolean | null;
            /**
             * value to compare with
             * @default null
             */
            valuePath?: string | null;
            /**
             * list of conditions
             * @default null
             */
            all?: components["schemas"]["Condition"][] | null;
            /**
             * list of conditions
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
             * name for the result
             * @default null
             */
            assignTo?: string | null;
            /**
             * next step
             * @default null
             */
            next?: string | null;
            /**
             * rule for failure
             * @default null
             */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * time limit
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * list of needed values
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
            /** delay */
            afterMs: number;
            /** list of who may answer */
            assignees: components["schemas"]["Assignees"];
        };
        /** Fault */
        Fault: {
            /** Code */
            code: ("invalid" | "duplicate-name" | "unknown-step" | "unknown-tool" | "unknown-agent" | "unknown-team" | "unknown-flow" | "unknown-table" | "table-not-allowed" | "unknown-value" | "type-mismatch" | "unknown-option" | "bad-template" | "bad-input" | "conflict" | "unapproved" | "sent-back-after-change") | ("unreachable" | "maybe-missing" | "no-otherwise" | "endless" | "over-budget" | "likely-mistake" | "hold-not-kept" | "unknown-connection" | "understaffed" | "needs-mail" | "self-approval" | "unverified-sender");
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
            /** @default null */
            breach?: components["schemas"]["Breach"] | null;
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
             * list of values that must be unique
             * @default null
             */
            uniqueBy?: string[] | null;
            /** list of steps */
            steps: (components["schemas"]["ToolStep"] | components["schemas"]["AgentStep"] | components["schemas"]["TeamStep"] | components["schemas"]["BranchStep"] | components["schemas"]["WaitStep"] | components["schemas"]["CheckpointStep"] | components["schemas"]["SubflowStep"] | components["schemas"]["LoopStep"] | components["schemas"]["MapStep"] | components["schemas"]["ParallelStep"] | components["schemas"]["DoneStep"])[];
            /** first step */
            start: string;
            /** set of limits */
            budget: components["schemas"]["Budget"];
            /**
             * limit on flows running flows
             * @default 5
             */
            maxDepth?: number;
            /**
             * rule to stop when values cannot be compared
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
             * setting “Must be filled in”
             * @default true
             */
            required?: boolean;
            /**
             * Default
             * @default null
             */
            default?: Json;
            /**
             * list of choices
             * @default null
             */
            options?: string[] | null;
            /**
             * table of choices
             * @default null
             */
            fromTable?: components["schemas"]["TableChoices"] | null;
            /**
             * setting “Several may be chosen”
             * @default null
             */
            several?: boolean | null;
            /**
             * kind of text
             * @default null
             */
            format?: ("email" | "url" | "phone" | "iban" | "long") | null;
            /**
             * kind of item
             * @default null
             */
            items?: components["schemas"]["ItemField"] | null;
            /**
             * list of fields
             * @default null
             */
            fields?: components["schemas"]["NamedField"][] | null;
            /**
             * Currency
             * @default null
             */
            currency?: string | null;
            /**
             * lowest value
             * @default null
             */
            min?: JsonNumber | string | null;
            /**
             * upper limit
             * @default null
             */
            max?: JsonNumber | string | null;
            /**
             * number of decimals
             * @default null
             */
            places?: number | null;
        };
        /**
         * LookUp
         * @description One cell of a table. Of a number, it is what no request has set aside.
         */
        LookUp: {
            /** Table */
            table: string;
            /** row to look up */
            key: string;
            /** Column */
            column: string;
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
             * name for the result
             * @default null
             */
            assignTo?: string | null;
            /**
             * next step
             * @default null
             */
            next?: string | null;
            /**
             * rule for failure
             * @default null
             */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * time limit
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * list of needed values
             * @default null
             */
            requires?: string[] | null;
            /**
             * condition for skipping
             * @default null
             */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "loop";
            /** list of steps */
            steps: (components["schemas"]["ToolStep"] | components["schemas"]["AgentStep"] | components["schemas"]["TeamStep"] | components["schemas"]["BranchStep"] | components["schemas"]["WaitStep"] | components["schemas"]["CheckpointStep"] | components["schemas"]["SubflowStep"] | components["schemas"]["LoopStep"] | components["schemas"]["MapStep"] | components["schemas"]["ParallelStep"] | components["schemas"]["DoneStep"])[];
            /** first step */
            start: string;
            /** rule for when it ends */
            until: components["schemas"]["Condition"];
            /** upper limit */
            max: number;
            /**
             * condition for giving up
             * @default null
             */
            giveUp?: components["schemas"]["Condition"] | null;
            /**
             * list of open remarks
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
             * name for the result
             * @default null
             */
            assignTo?: string | null;
            /**
             * next step
             * @default null
             */
            next?: string | null;
            /**
             * rule for failure
             * @default null
             */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * time limit
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * list of needed values
             * @default null
             */
            requires?: string[] | null;
            /**
             * condition for skipping
             * @default null
             */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "map";
            /** list to go through */
            over: string | Json[];
            /**
             * name for each item
             * @default item
             */
            as?: string;
            /** list of steps */
            steps: (components["schemas"]["ToolStep"] | components["schemas"]["AgentStep"] | components["schemas"]["TeamStep"] | components["schemas"]["BranchStep"] | components["schemas"]["WaitStep"] | components["schemas"]["CheckpointStep"] | components["schemas"]["SubflowStep"] | components["schemas"]["LoopStep"] | components["schemas"]["MapStep"] | components["schemas"]["ParallelStep"] | components["schemas"]["DoneStep"])[];
            /** first step */
            start: string;
            /**
             * upper limit
             * @default 1000
             */
            max?: number;
            /**
             * number of items at a time
             * @default 1
             */
            concurrency?: number;
            /**
             * rule to stop at the first failure
             * @default false
             */
            failFast?: boolean;
            /**
             * list of open remarks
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
             * setting “Must be filled in”
             * @default true
             */
            required?: boolean;
            /**
             * Default
             * @default null
             */
            default?: Json;
            /**
             * list of choices
             * @default null
             */
            options?: string[] | null;
            /**
             * table of choices
             * @default null
             */
            fromTable?: components["schemas"]["TableChoices"] | null;
            /**
             * setting “Several may be chosen”
             * @default null
             */
            several?: boolean | null;
            /**
             * kind of text
             * @default null
             */
            format?: ("email" | "url" | "phone" | "iban" | "long") | null;
            /**
             * kind of item
             * @default null
             */
            items?: components["schemas"]["ItemField"] | null;
            /**
             * list of fields
             * @default null
             */
            fields?: components["schemas"]["NamedField"][] | null;
            /**
             * Currency
             * @default null
             */
            currency?: string | null;
            /**
             * lowest value
             * @default null
             */
            min?: JsonNumber | string | null;
            /**
             * upper limit
             * @default null
             */
            max?: JsonNumber | string | null;
            /**
             * number of decimals
             * @default null
             */
            places?: number | null;
            /** Name */
            name: string;
            /**
             * heading
             * @default null
             */
            section?: string | null;
            /**
             * condition for showing it
             * @default null
             */
            showIf?: components["schemas"]["Condition"] | null;
            /**
             * condition for requiring it
             * @default null
             */
            requiredIf?: components["schemas"]["Condition"] | null;
            /**
             * calculation
             * @default null
             */
            calculate?: components["schemas"]["Calculation"] | null;
            /**
             * look-up
             * @default null
             */
            lookUp?: components["schemas"]["LookUp"] | null;
            /**
             * setting “Show this column’s total”
             * @default null
             */
            total?: boolean | null;
        };
        /** OnFailure */
        OnFailure: {
            /**
             * response to a failure
             * @enum {string}
             */
            action: "retry" | "skip" | "fail" | "escalate";
            /**
             * number of tries
             * @default 3
             */
            maxAttempts?: number;
            /**
             * pause between tries
             * @default 0
             */
            backoffMs?: number;
            /**
             * next step
             * @default null
             */
            next?: string | null;
            /**
             * name for the result
             * @default null
             */
            assignTo?: string | null;
        };
        /** ParallelBranch */
        ParallelBranch: {
            /** Name */
            name: string;
            /** list of steps */
            steps: (components["schemas"]["ToolStep"] | components["schemas"]["AgentStep"] | components["schemas"]["TeamStep"] | components["schemas"]["BranchStep"] | components["schemas"]["WaitStep"] | components["schemas"]["CheckpointStep"] | components["schemas"]["SubflowStep"] | components["schemas"]["LoopStep"] | components["schemas"]["MapStep"] | components["schemas"]["ParallelStep"] | components["schemas"]["DoneStep"])[];
            /** first step */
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
             * name for the result
             * @default null
             */
            assignTo?: string | null;
            /**
             * next step
             * @default null
             */
            next?: string | null;
            /**
             * rule for failure
             * @default null
             */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * time limit
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * list of needed values
             * @default null
             */
            requires?: string[] | null;
            /**
             * condition for skipping
             * @default null
             */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "parallel";
            /** list of branches */
            branches: components["schemas"]["ParallelBranch"][];
            /**
             * rule to stop at the first failure
             * @default false
             */
            failFast?: boolean;
        };
        /** RowTest */
        RowTest: {
            /** Column */
            column: string;
            /** Value */
            value: string | JsonNumber | boolean;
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
             * name for the result
             * @default null
             */
            assignTo?: string | null;
            /**
             * next step
             * @default null
             */
            next?: string | null;
            /**
             * rule for failure
             * @default null
             */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * time limit
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * list of needed values
             * @default null
             */
            requires?: string[] | null;
            /**
             * condition for skipping
             * @default null
             */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "subflow";
            /** flow to run */
            flowId: string;
            /** Input */
            input?: {
                [key: string]: Json;
            } | string;
        };
        /**
         * TableChoices
         * @description The choices are the keys of a table's rows. Of each row, a form shows only that and `show`.
         */
        TableChoices: {
            /** Table */
            table: string;
            /**
             * list of columns to show
             * @default []
             */
            show?: string[];
            /**
             * condition on the rows
             * @default []
             */
            where?: components["schemas"]["RowTest"][];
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
             * name for the result
             * @default null
             */
            assignTo?: string | null;
            /**
             * next step
             * @default null
             */
            next?: string | null;
            /**
             * rule for failure
             * @default null
             */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * time limit
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * list of needed values
             * @default null
             */
            requires?: string[] | null;
            /**
             * condition for skipping
             * @default null
             */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "team";
            /** team */
            teamId: string;
            /** Prompt */
            prompt: string;
            /**
             * list of attachments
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
             * name for the result
             * @default null
             */
            assignTo?: string | null;
            /**
             * next step
             * @default null
             */
            next?: string | null;
            /**
             * rule for failure
             * @default null
             */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * time limit
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * list of needed values
             * @default null
             */
            requires?: string[] | null;
            /**
             * condition for skipping
             * @default null
             */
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
             * name for the result
             * @default null
             */
            assignTo?: string | null;
            /**
             * next step
             * @default null
             */
            next?: string | null;
            /**
             * rule for failure
             * @default null
             */
            onFailure?: components["schemas"]["OnFailure"] | null;
            /**
             * time limit
             * @default null
             */
            timeoutMs?: number | null;
            /**
             * list of needed values
             * @default null
             */
            requires?: string[] | null;
            /**
             * condition for skipping
             * @default null
             */
            skipIf?: components["schemas"]["Condition"] | null;
            /**
             * @description discriminator enum property added by openapi-typescript
             * @enum {string}
             */
            kind: "wait";
            /**
             * time to wait
             * @default null
             */
            forMs?: number | null;
            /**
             * rule for when it ends
             * @default null
             */
            until?: string | null;
            /**
             * signal to wait for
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
