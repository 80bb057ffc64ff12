// Written by `npm run generate`. Do not edit.
import type { Json, JsonNumber } from "./json";

export type paths = Record<string, never>;
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /** AbsenceView */
        AbsenceView: {
            /** Person */
            person: string;
            /** Standin */
            standIn: string;
            /** Until */
            until: string;
        };
        /** Absences */
        Absences: {
            /** Absences */
            absences: components["schemas"]["AbsenceView"][];
            /** Reviewers */
            reviewers: string[];
        };
        /** AgentMessage */
        AgentMessage: {
            /** At */
            at: string;
            /**
             * Role
             * @enum {string}
             */
            role: "user" | "assistant";
            /** Source */
            source: ("task" | "steer" | "follow-up" | "correction" | "summary" | "hand-off") | null;
            /** Text */
            text: string;
            /** By */
            by: string | null;
            /** Files */
            files: components["schemas"]["AttachedFile"][];
            /** Leftout */
            leftOut: components["schemas"]["LeftOutFile"][];
            /** Calls */
            calls: components["schemas"]["AgentToolCall"][];
        };
        /** AgentOrTeamDetail */
        AgentOrTeamDetail: {
            /** Id */
            id: string;
            /** Name */
            name: string;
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
            /** Definition */
            definition: Json;
            /** Published */
            published: Json;
            /** Missing */
            missing: string[];
        };
        /**
         * AgentOrTeamSummary
         * @description An agent or a team.
         */
        AgentOrTeamSummary: {
            /** Id */
            id: string;
            /** Name */
            name: string;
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
            /** Definition */
            definition: Json;
            /** Published */
            published: Json;
        };
        /** AgentOrTeamSummaryPage */
        AgentOrTeamSummaryPage: {
            /** Results */
            results: components["schemas"]["AgentOrTeamSummary"][];
            /** Next */
            next: string | null;
        };
        /** AgentOrTeamVersion */
        AgentOrTeamVersion: {
            /** Id */
            id: string;
            /** Version */
            version: number;
            /** Faults */
            faults: components["schemas"]["Fault"][];
        };
        /** AgentToolCall */
        AgentToolCall: {
            /** Id */
            id: string;
            /** Tool */
            tool: string;
            /** Input */
            input: Json;
            /**
             * Status
             * @enum {string}
             */
            status: "waiting" | "approval" | "running" | "done" | "failed" | "refused" | "interrupted" | "aborted";
            /** Result */
            result: string | null;
        };
        /** AnswerBand */
        AnswerBand: {
            /** Underms */
            underMs: number | null;
            /** Cards */
            cards: number;
        };
        /** AnswerResult */
        AnswerResult: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Status */
            status: number;
            /** Detail */
            detail: string | null;
            card: components["schemas"]["CardView"] | null;
        };
        /** AnswerResults */
        AnswerResults: {
            /** Results */
            results: components["schemas"]["AnswerResult"][];
        };
        /** AnswerTimes */
        AnswerTimes: {
            /** Cards */
            cards: number;
            /** Medianms */
            medianMs: number | null;
            /** Nineintenms */
            nineInTenMs: number | null;
            /** Bands */
            bands: components["schemas"]["AnswerBand"][];
        };
        /** ApprovedRequest */
        ApprovedRequest: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Kind
             * @enum {string}
             */
            kind: "flow" | "agent" | "team";
            /** Subject */
            subject: string;
            /** Name */
            name: string;
            /** Version */
            version: number;
            /** Replaces */
            replaces: number | null;
            /** Note */
            note: string;
            /** Requestedby */
            requestedBy: string;
            /**
             * Requestedat
             * Format: date-time
             */
            requestedAt: string;
            /**
             * Status
             * @enum {string}
             */
            status: "open" | "approved" | "declined" | "withdrawn";
            /** Decidedby */
            decidedBy: string | null;
            /** Decidedat */
            decidedAt: string | null;
            /** Comment */
            comment: string;
            /** Approvers */
            approvers: string[];
            /** Breaks */
            breaks: string[];
        };
        /**
         * Approvers
         * @description Anyone of these.
         */
        Approvers: {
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
             * requester’s manager
             * @default false
             */
            manager?: boolean;
        };
        /** AttachedFile */
        AttachedFile: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Mediatype */
            mediaType: string;
        };
        /** AuditAction */
        AuditAction: {
            /** Action */
            action: string;
            /** Label */
            label: string;
        };
        /** AuditActionPage */
        AuditActionPage: {
            /** Results */
            results: components["schemas"]["AuditAction"][];
            /** Next */
            next: string | null;
        };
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
            /** Erased */
            erased: boolean;
            /** Summary */
            summary: string;
        };
        /** AuditEntryPage */
        AuditEntryPage: {
            /** Results */
            results: components["schemas"]["AuditEntry"][];
            /** Next */
            next: string | null;
        };
        /** AuditPerson */
        AuditPerson: {
            /** Name */
            name: string;
            /** Active */
            active: boolean;
        };
        /** AuditPersonPage */
        AuditPersonPage: {
            /** Results */
            results: components["schemas"]["AuditPerson"][];
            /** Next */
            next: string | null;
        };
        /** BatchFile */
        BatchFile: {
            /** File */
            file: string;
            /**
             * Sheet
             * @default null
             */
            sheet?: string | null;
            /**
             * Headerrow
             * @default null
             */
            headerRow?: number | null;
            /**
             * Encoding
             * @default null
             */
            encoding?: string | null;
            /**
             * Columns
             * @default null
             */
            columns?: {
                [key: string]: string;
            } | null;
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
            /**
             * Takein
             * @default []
             */
            takeIn?: number[];
            /**
             * Runagain
             * @default []
             */
            runAgain?: number[];
        };
        /** BatchPreview */
        BatchPreview: {
            /** Sheet */
            sheet: string | null;
            /** Sheets */
            sheets: string[];
            /** Encoding */
            encoding: string | null;
            /** Headerrow */
            headerRow: number;
            /** Toprows */
            topRows: components["schemas"]["SheetRow"][];
            /** Headers */
            headers: string[];
            /** Fields */
            fields: components["schemas"]["SheetField"][];
            /** Columns */
            columns: {
                [key: string]: string;
            };
            /** Rows */
            rows: number;
            /** Fitting */
            fitting: number;
            /** Firstinputs */
            firstInputs: {
                [key: string]: Json;
            }[];
            /** Leftout */
            leftOut: components["schemas"]["LeftOutRow"][];
            /** Misfits */
            misfits: components["schemas"]["Misfit"][];
            /** Warnings */
            warnings: components["schemas"]["Misfit"][];
            /** Startedbefore */
            startedBefore: string | null;
        };
        /** BatchSummary */
        BatchSummary: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Flowid */
            flowId: string;
            /** Flowversion */
            flowVersion: number;
            /** Filename */
            fileName: string;
            /** Sheet */
            sheet: string | null;
            /** Startedby */
            startedBy: string;
            /** Startedat */
            startedAt: string;
            /** Rows */
            rows: number;
            /** Tostart */
            toStart: number;
            /** Notstarted */
            notStarted: number;
            /** Runs */
            runs: {
                [key: string]: number;
            };
            /** Sentback */
            sentBack: number;
            /** Outcomes */
            outcomes: {
                [key: string]: number;
            };
        };
        /** BatchSummaryPage */
        BatchSummaryPage: {
            /** Results */
            results: components["schemas"]["BatchSummary"][];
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
        /** Bundle */
        Bundle: {
            /**
             * Flowstudioexport
             * @constant
             */
            flowstudioExport: 1;
            /** Flows */
            flows: components["schemas"]["BundledFlow"][];
            /** Agents */
            agents?: {
                [key: string]: Json;
            }[];
            /** Teams */
            teams?: {
                [key: string]: Json;
            }[];
            /** Tables */
            tables?: {
                [key: string]: Json;
            }[];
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
            /** @default null */
            startLimit?: components["schemas"]["StartLimit"] | null;
            /** Startgroups */
            startGroups?: string[];
            /** Editorgroups */
            editorGroups?: string[];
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
            /** Held */
            held: boolean;
        };
        /** CallPart */
        CallPart: {
            /** Path */
            path: string;
            /** Label */
            label: string;
            /** Type */
            type: ("text" | "number" | "boolean" | "date" | "list") | null;
        };
        /** CallPartPage */
        CallPartPage: {
            /** Results */
            results: components["schemas"]["CallPart"][];
            /** Next */
            next: string | null;
        };
        /**
         * CallSummary
         * @description It holds none of the run's data, so the run's starter may see it.
         */
        CallSummary: {
            /**
             * Runid
             * Format: uuid
             */
            runId: string;
            /** Label */
            label: string;
            /**
             * Outcome
             * @enum {string}
             */
            outcome: "sending" | "done" | "failed" | "not-sent" | "unknown";
            /** Description */
            description: string;
            /** Indoubt */
            inDoubt: boolean;
            /** Held */
            held: boolean;
            /** Stopped */
            stopped: boolean;
            /** Enteredby */
            enteredBy: string | null;
            /** Events */
            events: number[];
        };
        /** Candidates */
        Candidates: {
            /** People */
            people: string[];
        };
        /** CardNote */
        CardNote: {
            /** By */
            by: string;
            /** Text */
            text: string | null;
            /** Reassignedto */
            reassignedTo: string[] | null;
            /** At */
            at: string;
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
            /** Flowid */
            flowId: string;
            /** Flowname */
            flowName: string;
            /** Runtitle */
            runTitle: string;
            /** Requestnumber */
            requestNumber: number;
            /** Step */
            step: string;
            /** Label */
            label: string;
            /** Question */
            question: string;
            /** Askedby */
            askedBy: string | null;
            /** Createdat */
            createdAt: string;
            /** Dueat */
            dueAt: string | null;
            /** Restored */
            restored: boolean;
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
            /** Veto */
            veto: Json;
            /** Unverifiedsender */
            unverifiedSender: boolean;
            /** Sendback */
            sendBack: boolean;
            /** Refusals */
            refusals: Json[];
            /** Commentcount */
            commentCount: number;
            sentBack: components["schemas"]["SentBack"] | null;
            /** Corrected */
            corrected: boolean;
            /** Resubmitted */
            resubmitted: boolean;
            /** Reads */
            reads: components["schemas"]["Fact"][];
            /** Allows */
            allows: string[];
            /** Files */
            files: string[];
            /**
             * Status
             * @enum {string}
             */
            status: "open" | "answered" | "expired" | "cancelled";
            /** Settledby */
            settledBy: ("quorum" | "veto" | "enough" | "default") | null;
            /** Assumed */
            assumed: Json;
            /** Erased */
            erased: boolean;
            /** Closedat */
            closedAt: string | null;
            /** Remindedat */
            remindedAt: string | null;
            /** Escalatedat */
            escalatedAt: string | null;
            /** Answers */
            answers: components["schemas"]["Vote"][];
            /** Notes */
            notes: components["schemas"]["CardNote"][];
            /** Agentmessages */
            agentMessages: components["schemas"]["MessageForAgent"][];
            /** Cananswer */
            canAnswer: boolean;
            /** Onbehalfof */
            onBehalfOf: string | null;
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
            /** Workspacewarnings */
            workspaceWarnings: components["schemas"]["Fault"][];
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
            /**
             * Weakens
             * @default []
             */
            weakens?: components["schemas"]["Sentence"][];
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
        /** ConnectionKind */
        ConnectionKind: {
            /** Name */
            name: string;
            /** Title */
            title: string;
            /** Description */
            description: string;
            /** Settingsschema */
            settingsSchema: {
                [key: string]: Json;
            };
            /** Secretsschema */
            secretsSchema: {
                [key: string]: Json;
            };
            /**
             * Harmless
             * @description The settings that can change without the secrets entered again.
             */
            harmless: string[];
            /** Givestools */
            givesTools: boolean;
            /** Takesdescription */
            takesDescription: boolean;
            /** Takesrules */
            takesRules: boolean;
        };
        /** ConnectionKindPage */
        ConnectionKindPage: {
            /** Results */
            results: components["schemas"]["ConnectionKind"][];
            /** Next */
            next: string | null;
        };
        /**
         * ConnectionLimits
         * @description The ids of the only flows, and of the only agents, that may use it. Null: any.
         */
        ConnectionLimits: {
            /**
             * Flows
             * @default null
             */
            flows?: string[] | null;
            /**
             * Agents
             * @default null
             */
            agents?: string[] | null;
        };
        /**
         * ConnectionSummary
         * @description Only admins are given more than its name and its kind.
         */
        ConnectionSummary: {
            /** Name */
            name: string;
            /** Kind */
            kind: string;
            /**
             * Settings
             * @default null
             */
            settings: {
                [key: string]: Json;
            } | null;
            /**
             * Filled
             * @description Which of its secrets have a value.
             * @default null
             */
            filled: string[] | null;
            /** @default null */
            limits: components["schemas"]["ConnectionLimits"] | null;
            /**
             * Rules
             * @default null
             */
            rules: {
                [key: string]: Json;
            }[] | null;
            /**
             * Signedin
             * @default null
             */
            signedIn: boolean | null;
            /**
             * Toolsreadat
             * @default null
             */
            toolsReadAt: string | null;
            /**
             * Updatedat
             * @default null
             */
            updatedAt: string | null;
        };
        /** ConnectionSummaryPage */
        ConnectionSummaryPage: {
            /** Results */
            results: components["schemas"]["ConnectionSummary"][];
            /** Next */
            next: string | null;
        };
        /** ConnectionTest */
        ConnectionTest: {
            /** Ok */
            ok: boolean;
            /** Message */
            message: string;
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
            /** Holder */
            holder: string;
            /**
             * Createdat
             * Format: date-time
             */
            createdAt: string;
            /** Expiresat */
            expiresAt: string | null;
            /** Token */
            token: string;
        };
        /** CreatedWorkspace */
        CreatedWorkspace: {
            /** Id */
            id: number;
            /** Name */
            name: string;
            /** Hasadmin */
            hasAdmin: boolean;
            invitation: components["schemas"]["SentInvitation"];
        };
        /** Dashboard */
        Dashboard: {
            /** Days */
            days: string[];
            /** Outcomes */
            outcomes: components["schemas"]["OutcomeSeries"][];
            /** Underway */
            underWay: number;
            /** Flows */
            flows: components["schemas"]["Spending"][];
            /** Agents */
            agents: components["schemas"]["Spending"][];
            answers: components["schemas"]["AnswerTimes"];
            /** Overduecount */
            overdueCount: number;
            /** Overdue */
            overdue: components["schemas"]["OverdueCard"][];
            /** Attentioncount */
            attentionCount: number;
            /** Attention */
            attention: components["schemas"]["RunSummary"][];
        };
        /** Directory */
        Directory: {
            /** People */
            people: string[];
            /** Groups */
            groups: string[];
            /**
             * Fullnames
             * @default {}
             */
            fullNames?: {
                [key: string]: string;
            };
        };
        /** Dismissal */
        Dismissal: {
            /** Seen */
            seen: components["schemas"]["SeenNotice"][];
        };
        /** DocumentPreview */
        DocumentPreview: {
            /** Pages */
            pages: string[];
        };
        /** DocumentToPreview */
        DocumentToPreview: {
            /** Definition */
            definition: Json;
            /** Step */
            step: string;
        };
        /** Draft */
        Draft: {
            /** Definition */
            definition: Json;
        };
        /** DraftForm */
        DraftForm: {
            /**
             * Input
             * @default {}
             */
            input?: {
                [key: string]: Json;
            };
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
            /** @default null */
            search?: components["schemas"]["OptionSearch"] | null;
            /** Fields */
            fields: Json[];
            /**
             * Outside
             * @default null
             */
            outside?: {
                [key: string]: Json;
            } | null;
        };
        /** DraftToTest */
        DraftToTest: {
            /**
             * Definition
             * @default null
             */
            definition?: Json;
        };
        /** EditedRows */
        EditedRows: {
            /** Results */
            results: components["schemas"]["TableRow"][];
        };
        /** ErasedRun */
        ErasedRun: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Requestid
             * Format: uuid
             */
            requestId: string;
            /** Number */
            number: number;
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
            sentBack: components["schemas"]["SentBack"] | null;
            /** Waitingfor */
            waitingFor: components["schemas"]["Waiting"][];
            /** Needsattention */
            needsAttention: boolean;
            /** Restored */
            restored: boolean;
            /** Startedby */
            startedBy: string | null;
            /** Startedat */
            startedAt: string;
            /** Finishedat */
            finishedAt: string | null;
            /** Erasedat */
            erasedAt: string | null;
            /** Retryof */
            retryOf: string | null;
            /** Retriedas */
            retriedAs: string | null;
            /** Continuedas */
            continuedAs: string | null;
            /** Continuation */
            continuation: ("retry" | "resubmission") | null;
            /** Seq */
            seq: number;
            /** Input */
            input: {
                [key: string]: Json;
            } | null;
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
            erasure: components["schemas"]["ErasurePlan"];
        };
        /** Erasure */
        Erasure: {
            /** Reason */
            reason: string;
        };
        /** ErasurePlan */
        ErasurePlan: {
            /** Otherruns */
            otherRuns: string[];
            /** Tests */
            tests: string[];
            /** Remains */
            remains: string[];
        };
        /** EventError */
        EventError: {
            /**
             * Kind
             * @enum {string}
             */
            kind: "step-failed" | "provider" | "schema" | "timeout" | "interrupted" | "unavailable" | "missing-value" | "no-branch" | "nobody" | "not-enough" | "too-many" | "too-large" | "unconverged" | "child" | "escalated" | "cancelled" | "depth" | "unapproved" | "budget-steps" | "budget-cost" | "budget-time";
            /** Step */
            step: string | null;
            /** Message */
            message: string;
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
            /** Items */
            items: {
                [key: string]: Json;
            } | null;
            /** Fields */
            fields: {
                [key: string]: Json;
            }[] | null;
            /**
             * Byai
             * @default false
             */
            byAi: boolean;
            /**
             * Bydefault
             * @default false
             */
            byDefault: boolean;
            /**
             * Isdetails
             * @default false
             */
            isDetails: boolean;
            /** @default null */
            previous?: components["schemas"]["PreviousValue"] | null;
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
        /** FirstAdmin */
        FirstAdmin: {
            /** Name */
            name: string;
            /**
             * Email
             * @default null
             */
            email?: string | null;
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
            startLimit: components["schemas"]["StartLimit"];
            /** Startgroups */
            startGroups: string[];
            /** Maystart */
            mayStart: boolean;
            /** Viewergroups */
            viewerGroups: string[];
            /** Editorgroups */
            editorGroups: string[];
            /** Mayedit */
            mayEdit: boolean;
            /** Mayseerequests */
            maySeeRequests: boolean;
            form: components["schemas"]["StartForm"] | null;
            /** Definition */
            definition: Json;
        };
        /** FlowProposal */
        FlowProposal: {
            /** Definition */
            definition: {
                [key: string]: Json;
            };
            /** Faults */
            faults: components["schemas"]["Fault"][];
            /** Modelcalls */
            modelCalls: number;
            /** Costminorunits */
            costMinorUnits: JsonNumber;
            /** Priceknown */
            priceKnown: boolean;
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
            startLimit: components["schemas"]["StartLimit"];
            /** Startgroups */
            startGroups: string[];
            /** Maystart */
            mayStart: boolean;
            /** Viewergroups */
            viewerGroups: string[];
            /** Editorgroups */
            editorGroups: string[];
            /** Mayedit */
            mayEdit: boolean;
            /** Mayseerequests */
            maySeeRequests: boolean;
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
        /** FormAnswers */
        FormAnswers: {
            /**
             * Input
             * @default {}
             */
            input?: {
                [key: string]: Json;
            };
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
        };
        /**
         * FormCheck
         * @description Places in the form are JSON Pointers.
         */
        FormCheck: {
            /** Values */
            values: {
                [key: string]: Json;
            };
            /** Faults */
            faults: components["schemas"]["Fault"][];
            /** Shown */
            shown: string[];
            /** Required */
            required: string[];
            /** Currencies */
            currencies: {
                [key: string]: string;
            };
            /** Options */
            options: components["schemas"]["FoundOption"][] | null;
        };
        /** FormReceipt */
        FormReceipt: {
            /** Message */
            message: string | null;
        };
        /** FoundOption */
        FoundOption: {
            /** Value */
            value: string;
            /** Details */
            details: string[];
        };
        /** GroupMapping */
        GroupMapping: {
            /** Outsidegroup */
            outsideGroup: string;
            /** Roles */
            roles?: components["schemas"]["Role"][];
            /** Groups */
            groups?: string[];
        };
        /** GroupSummary */
        GroupSummary: {
            /** Id */
            id: number;
            /** Name */
            name: string;
            /** Members */
            members: string[];
        };
        /** GroupSummaryPage */
        GroupSummaryPage: {
            /** Results */
            results: components["schemas"]["GroupSummary"][];
            /** Next */
            next: string | null;
        };
        /**
         * GuestCard
         * @description Named key by key, so that nothing which is added to a reviewer's card reaches a guest by oversight.
         */
        GuestCard: {
            /** Workspace */
            workspace: string | null;
            /** Address */
            address: string;
            /** Expiresat */
            expiresAt: string;
            /** Question */
            question: string;
            /** Options */
            options: Json[] | null;
            /** Fields */
            fields: {
                [key: string]: Json;
            }[] | null;
            /** Enough */
            enough: string | null;
            /** Reads */
            reads: components["schemas"]["Fact"][];
            /** Files */
            files: string[];
            /** Maxfilebytes */
            maxFileBytes: number;
        };
        /** HeldFlow */
        HeldFlow: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Version */
            version: number;
            /** Problems */
            problems: string[];
        };
        /** ImportPreview */
        ImportPreview: {
            /** Sheet */
            sheet: string | null;
            /** Sheets */
            sheets: string[];
            /** Encoding */
            encoding: string | null;
            /** Headerrow */
            headerRow: number;
            /** Toprows */
            topRows: components["schemas"]["SheetRow"][];
            /** Headers */
            headers: string[];
            /** Fields */
            fields: components["schemas"]["SheetField"][];
            /** Columns */
            columns: {
                [key: string]: string;
            };
            /** Added */
            added: number;
            /** Changed */
            changed: number;
            /** Same */
            same: number;
            /** Changes */
            changes: components["schemas"]["PlannedChange"][];
            /** Leftout */
            leftOut: components["schemas"]["LeftOutRow"][];
            /** Misfits */
            misfits: number[];
            /** Misfitcount */
            misfitCount: number;
            /** Warnings */
            warnings: components["schemas"]["Misfit"][];
            /** Digest */
            digest: string;
        };
        /** Imported */
        Imported: {
            /** Id */
            id: string;
            /** Imported */
            imported: components["schemas"]["ImportedVersion"][];
            /** Reused */
            reused: components["schemas"]["Reused"][];
            /** Missing */
            missing: string[];
            /** Startlimits */
            startLimits: string[];
        };
        /** ImportedVersion */
        ImportedVersion: {
            /** Id */
            id: string;
            /** Version */
            version: number;
            /** Faults */
            faults: components["schemas"]["Fault"][];
            /** Tests */
            tests: components["schemas"]["TestVerdict"][];
            /**
             * Kind
             * @enum {string}
             */
            kind: "flow" | "agent" | "team";
        };
        /** InvitationSummary */
        InvitationSummary: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            /**
             * Fullname
             * @default
             */
            fullName?: string;
            /** Email */
            email: string | null;
            /** Roles */
            roles: components["schemas"]["Role"][];
            /** Invitedby */
            invitedBy: string;
            /**
             * Expiresat
             * Format: date-time
             */
            expiresAt: string;
            /**
             * Status
             * @enum {string}
             */
            status: "open" | "expired" | "void";
            /** Delivery */
            delivery: ("queued" | "retrying" | "failed" | "sent") | null;
        };
        /** InvitationSummaryPage */
        InvitationSummaryPage: {
            /** Results */
            results: components["schemas"]["InvitationSummary"][];
            /** Next */
            next: string | null;
        };
        /** KeptTest */
        KeptTest: {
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
            /**
             * Keptfrom
             * @default null
             */
            keptFrom?: string | null;
        };
        /** LastFiring */
        LastFiring: {
            /** At */
            at: string;
            /**
             * Runid
             * Format: uuid
             */
            runId: string;
            /**
             * Status
             * @enum {string}
             */
            status: "running" | "waiting" | "completed" | "failed" | "cancelled";
        };
        /** LastRefusal */
        LastRefusal: {
            /** At */
            at: string;
            /** Reason */
            reason: string;
            /** Count */
            count: number;
        };
        /** LeftOutFile */
        LeftOutFile: {
            /** Name */
            name: string;
            /**
             * Reason
             * @enum {string}
             */
            reason: "unsupported-media-type" | "modality-not-accepted" | "too-large" | "too-many" | "unreadable";
            /** Message */
            message: string;
        };
        /** LeftOutRow */
        LeftOutRow: {
            /** Row */
            row: number;
            /** Text */
            text: string;
            /** Message */
            message: string;
            /** Remedy */
            remedy: ("takeIn" | "runAgain") | null;
        };
        /** LinkedRun */
        LinkedRun: {
            run: components["schemas"]["RunSummary"];
            /** By */
            by: string | null;
            /** Hash */
            hash: string;
        };
        /** MailDelivery */
        MailDelivery: {
            /**
             * Delivery
             * @enum {string}
             */
            delivery: "queued" | "retrying" | "failed" | "sent";
        };
        /** MappedGroup */
        MappedGroup: {
            /** Outsidegroup */
            outsideGroup: string;
            /** Roles */
            roles: components["schemas"]["Role"][];
            /** Groups */
            groups: string[];
        };
        /** Me */
        Me: {
            /** Name */
            name: string;
            /**
             * Fullname
             * @default
             */
            fullName?: string;
            /** Email */
            email: string | null;
            /** Roles */
            roles: components["schemas"]["Role"][];
            /** Groups */
            groups: string[];
            workspace: components["schemas"]["WorkspaceSummary"];
        };
        /** MessageForAgent */
        MessageForAgent: {
            /** By */
            by: string;
            /** Text */
            text: string;
        };
        /** Misfit */
        Misfit: {
            /** Row */
            row: number;
            /** Message */
            message: string;
        };
        /** ModelChange */
        ModelChange: {
            /**
             * Connection
             * @default null
             */
            connection?: string | null;
            /**
             * Model
             * @default null
             */
            model?: string | null;
            /**
             * Effort
             * @default null
             */
            effort?: ("none" | "minimal" | "low" | "medium" | "high" | "xhigh" | "max") | null;
            /**
             * Servicetier
             * @default null
             */
            serviceTier?: ("auto" | "default" | "flex" | "priority") | null;
        };
        /** ModelSpend */
        ModelSpend: {
            /** Step */
            step: string;
            /** Member */
            member: string | null;
            /** Modelcalls */
            modelCalls: number;
            /** Costminorunits */
            costMinorUnits: JsonNumber;
        };
        /** NewAbsence */
        NewAbsence: {
            /** Until */
            until: string;
            /** Standin */
            standIn: string;
            /**
             * Person
             * @default null
             */
            person?: string | null;
        };
        /** NewAgentMessage */
        NewAgentMessage: {
            /** Step */
            step: string;
            /**
             * Mode
             * @enum {string}
             */
            mode: "steer" | "follow-up" | "stop";
            /**
             * Text
             * @default null
             */
            text?: string | null;
            /**
             * Model
             * @default null
             */
            model?: string | components["schemas"]["ModelChange"] | null;
            /**
             * Transcript
             * @default null
             */
            transcript?: number | null;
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
        /** NewAnswers */
        NewAnswers: {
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
            /** Ids */
            ids: string[];
        };
        /** NewBatch */
        NewBatch: {
            /** File */
            file: string;
            /**
             * Sheet
             * @default null
             */
            sheet?: string | null;
            /**
             * Headerrow
             * @default null
             */
            headerRow?: number | null;
            /**
             * Encoding
             * @default null
             */
            encoding?: string | null;
            /**
             * Columns
             * @default null
             */
            columns?: {
                [key: string]: string;
            } | null;
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
            /**
             * Takein
             * @default []
             */
            takeIn?: number[];
            /**
             * Runagain
             * @default []
             */
            runAgain?: number[];
            /**
             * Skipmisfits
             * @default false
             */
            skipMisfits?: boolean;
        };
        /** NewComment */
        NewComment: {
            /** Text */
            text: string;
        };
        /** NewConnection */
        NewConnection: {
            /**
             * Settings
             * @default null
             */
            settings?: {
                [key: string]: Json;
            } | null;
            /**
             * Secrets
             * @default null
             */
            secrets?: {
                [key: string]: Json;
            } | null;
            /** @default null */
            limits?: components["schemas"]["ConnectionLimits"] | null;
            /**
             * Rules
             * @description The approvals that its calls need.
             * @default null
             */
            rules?: components["schemas"]["Rule"][] | null;
            /**
             * Description
             * @description An OpenAPI description, as text or as JSON.
             * @default null
             */
            description?: Json;
            /**
             * Descriptionfile
             * @description Or the id of an uploaded one.
             * @default null
             */
            descriptionFile?: string | null;
            /** Name */
            name: string;
            /** Kind */
            kind: string;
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
        /** NewGroup */
        NewGroup: {
            /** Name */
            name: string;
            /** Members */
            members?: string[];
        };
        /** NewImport */
        NewImport: {
            /** File */
            file: string;
            /**
             * Sheet
             * @default null
             */
            sheet?: string | null;
            /**
             * Headerrow
             * @default null
             */
            headerRow?: number | null;
            /**
             * Encoding
             * @default null
             */
            encoding?: string | null;
            /**
             * Columns
             * @default null
             */
            columns?: {
                [key: string]: string;
            } | null;
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
            /**
             * Takein
             * @default []
             */
            takeIn?: number[];
            /**
             * Id
             * @default null
             */
            id?: string | null;
            /**
             * Leaveout
             * @default []
             */
            leaveOut?: number[];
            /**
             * Digest
             * @default null
             */
            digest?: string | null;
        };
        /** NewPerson */
        NewPerson: {
            /** Name */
            name: string;
            /**
             * Fullname
             * @default null
             */
            fullName?: string | null;
            /**
             * Email
             * @default null
             */
            email?: string | null;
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
            /**
             * Password
             * @default null
             */
            password?: string | null;
        };
        /** NewPublication */
        NewPublication: {
            /** Version */
            version: number;
            /**
             * Replaces
             * @default null
             */
            replaces?: number | null;
        };
        /** NewPublishRequest */
        NewPublishRequest: {
            /**
             * Kind
             * @default flow
             * @enum {string}
             */
            kind?: "flow" | "agent" | "team";
            /** Subject */
            subject: string;
            /** Version */
            version: number;
            /**
             * Note
             * @default null
             */
            note?: string | null;
        };
        /** NewRequestComment */
        NewRequestComment: {
            /** Text */
            text: string;
        };
        /** NewRow */
        NewRow: {
            /** Values */
            values: {
                [key: string]: Json;
            };
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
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
        /** NewTable */
        NewTable: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Columns */
            columns: {
                [key: string]: Json;
            }[];
            /** Key */
            key: string;
            /**
             * Rules
             * @default null
             */
            rules?: components["schemas"]["Rule"][] | null;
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
            /**
             * Expiresindays
             * @default null
             */
            expiresInDays?: number | null;
        };
        /** NewTrigger */
        NewTrigger: {
            /**
             * Signingsecret
             * @default null
             */
            signingSecret?: string | null;
            /**
             * Keyheader
             * @default null
             */
            keyHeader?: string | null;
            /**
             * Keyfield
             * @default null
             */
            keyField?: string | null;
            /**
             * Waitseconds
             * @default null
             */
            waitSeconds?: number | null;
            /**
             * Cron
             * @default null
             */
            cron?: string | null;
            /**
             * Timezone
             * @default null
             */
            timezone?: string | null;
            /**
             * Input
             * @default null
             */
            input?: {
                [key: string]: Json;
            } | null;
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
            /**
             * Kind
             * @enum {string}
             */
            kind: "webhook" | "schedule" | "form";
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
        /** NewView */
        NewView: {
            /** Name */
            name: string;
            /** Query */
            query: {
                [key: string]: string;
            };
            /**
             * Shared
             * @default false
             */
            shared?: boolean;
        };
        /** NewWorkspace */
        NewWorkspace: {
            /** Name */
            name: string;
            /**
             * Timezone
             * @default UTC
             */
            timezone?: string;
            admin: components["schemas"]["FirstAdmin"];
        };
        /** NoticeView */
        NoticeView: {
            /** Id */
            id: number;
            /**
             * Kind
             * @enum {string}
             */
            kind: "completed" | "failed" | "cancelled" | "sent-back" | "commented" | "owned-failure" | "refused-trigger";
            /** Count */
            count: number;
            /** At */
            at: string;
            /** Flowid */
            flowId: string;
            /** Flowname */
            flowName: string;
            run: components["schemas"]["RunSummary"] | null;
        };
        /**
         * Notices
         * @description The newest, on one page. Dismissing them brings up the rest.
         */
        Notices: {
            /** Results */
            results: components["schemas"]["NoticeView"][];
            /** Next */
            next: string | null;
        };
        /** OfferedModels */
        OfferedModels: {
            /** Names */
            names: string[];
        };
        /** OfferedValue */
        OfferedValue: {
            /** Path */
            path: string;
            /** Label */
            label: string;
        };
        /** OpenCard */
        OpenCard: {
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
            /** Flowid */
            flowId: string;
            /** Flowname */
            flowName: string;
            /** Runtitle */
            runTitle: string;
            /** Requestnumber */
            requestNumber: number;
            /** Step */
            step: string;
            /** Label */
            label: string;
            /** Question */
            question: string;
            /** Askedby */
            askedBy: string | null;
            /** Createdat */
            createdAt: string;
            /** Dueat */
            dueAt: string | null;
            /** Restored */
            restored: boolean;
            /** People */
            people: string[];
            /** Peoplecount */
            peopleCount: number;
            /** Standins */
            standIns: string[];
            /** Votesneeded */
            votesNeeded: number;
            /** Stranded */
            stranded: boolean;
            /** Guests */
            guests: string[];
            /** Linklapsed */
            linkLapsed: boolean;
        };
        /** OpenCards */
        OpenCards: {
            /** Results */
            results: components["schemas"]["OpenCard"][];
            /** Next */
            next: string | null;
            /** Stranded */
            stranded: number;
        };
        /** OptionSearch */
        OptionSearch: {
            /** At */
            at: string;
            /**
             * Text
             * @default
             */
            text?: string;
        };
        /** OtherWorkspace */
        OtherWorkspace: {
            /** Id */
            id: number;
            /** Name */
            name: string;
            /** Hasadmin */
            hasAdmin: boolean;
        };
        /** OtherWorkspacePage */
        OtherWorkspacePage: {
            /** Results */
            results: components["schemas"]["OtherWorkspace"][];
            /** Next */
            next: string | null;
        };
        /** OutcomeSeries */
        OutcomeSeries: {
            /**
             * Status
             * @enum {string}
             */
            status: "running" | "waiting" | "completed" | "failed" | "cancelled";
            /** Outcome */
            outcome: string | null;
            /** Counts */
            counts: number[];
            /** Unanswered */
            unanswered: number;
        };
        /** OverdueCard */
        OverdueCard: {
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
            /** Runtitle */
            runTitle: string;
            /** Label */
            label: string;
            /** Createdat */
            createdAt: string;
            /** Dueat */
            dueAt: string | null;
        };
        /** OwnSecurity */
        OwnSecurity: {
            /** Haspassword */
            hasPassword: boolean;
            /** Hastotp */
            hasTotp: boolean;
            /** Hassignon */
            hasSignOn: boolean;
            /** Recoverycodesleft */
            recoveryCodesLeft: number;
        };
        /** PasswordChange */
        PasswordChange: {
            /** Current */
            current: string;
            /** New */
            new: string;
        };
        /** PasswordProof */
        PasswordProof: {
            /** Password */
            password: string;
        };
        /**
         * AccessChange
         * @description What is left out stays as it is.
         */
        PatchedAccessChange: {
            /**
             * Owner
             * @default null
             */
            owner?: string | null;
            /** @default null */
            startLimit?: components["schemas"]["StartLimit"] | null;
            /**
             * Startgroups
             * @default null
             */
            startGroups?: string[] | null;
            /**
             * Viewergroups
             * @default null
             */
            viewerGroups?: string[] | null;
            /**
             * Editorgroups
             * @default null
             */
            editorGroups?: string[] | null;
        };
        /** ChangedRow */
        PatchedChangedRow: {
            /** Values */
            values: {
                [key: string]: Json;
            };
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
            /** Revision */
            revision: number;
        };
        /** ConnectionChange */
        PatchedConnectionChange: {
            /**
             * Settings
             * @default null
             */
            settings?: {
                [key: string]: Json;
            } | null;
            /**
             * Secrets
             * @default null
             */
            secrets?: {
                [key: string]: Json;
            } | null;
            /** @default null */
            limits?: components["schemas"]["ConnectionLimits"] | null;
            /**
             * Rules
             * @description The approvals that its calls need.
             * @default null
             */
            rules?: components["schemas"]["Rule"][] | null;
            /**
             * Description
             * @description An OpenAPI description, as text or as JSON.
             * @default null
             */
            description?: Json;
            /**
             * Descriptionfile
             * @description Or the id of an uploaded one.
             * @default null
             */
            descriptionFile?: string | null;
        };
        /** FlowChange */
        PatchedFlowChange: {
            /** Archived */
            archived: boolean;
        };
        /** GroupChange */
        PatchedGroupChange: {
            /** Members */
            members: string[];
        };
        /** NewRetention */
        PatchedNewRetention: {
            /** Days */
            days: number | null;
        };
        /**
         * PersonChange
         * @description What is left out stays as it is. A `fullName`, `email` or `manager` of null is removed.
         */
        PatchedPersonChange: {
            /**
             * Fullname
             * @default null
             */
            fullName?: string | null;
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
            /**
             * Reportsto
             * @default null
             */
            reportsTo?: string | null;
        };
        /** SignOnChange */
        PatchedSignOnChange: {
            /** Mappings */
            mappings: components["schemas"]["GroupMapping"][];
        };
        /**
         * TableAccessChange
         * @description What is left out stays as it is.
         */
        PatchedTableAccessChange: {
            /**
             * Owner
             * @default null
             */
            owner?: string | null;
            /**
             * Readergroups
             * @default null
             */
            readerGroups?: string[] | null;
            /**
             * Editorgroups
             * @default null
             */
            editorGroups?: string[] | null;
            /**
             * Readerflows
             * @default null
             */
            readerFlows?: string[] | null;
            /**
             * Editorflows
             * @default null
             */
            editorFlows?: string[] | null;
            /**
             * Readeragents
             * @default null
             */
            readerAgents?: string[] | null;
            /**
             * Editoragents
             * @default null
             */
            editorAgents?: string[] | null;
            /**
             * Onlyflows
             * @default null
             */
            onlyFlows?: boolean | null;
        };
        /**
         * TableChange
         * @description What is left out stays as it is. `columns` lists them all.
         */
        PatchedTableChange: {
            /**
             * Name
             * @default null
             */
            name?: string | null;
            /**
             * Columns
             * @default null
             */
            columns?: {
                [key: string]: Json;
            }[] | null;
            /**
             * Key
             * @default null
             */
            key?: string | null;
            /**
             * Rules
             * @default null
             */
            rules?: components["schemas"]["Rule"][] | null;
            /**
             * Revision
             * @default null
             */
            revision?: number | null;
        };
        /** TestChange */
        PatchedTestChange: {
            /**
             * Name
             * @default null
             */
            name?: string | null;
            /**
             * Input
             * @default null
             */
            input?: {
                [key: string]: Json;
            } | null;
            /**
             * Outcomes
             * @default null
             */
            outcomes?: {
                [key: string]: Json;
            } | null;
            /**
             * Expect
             * @default null
             */
            expect?: {
                [key: string]: Json;
            } | null;
        };
        /**
         * TriggerChange
         * @description What is left out stays as it is, and null takes a setting away.
         */
        PatchedTriggerChange: {
            /**
             * Signingsecret
             * @default null
             */
            signingSecret?: string | null;
            /**
             * Keyheader
             * @default null
             */
            keyHeader?: string | null;
            /**
             * Keyfield
             * @default null
             */
            keyField?: string | null;
            /**
             * Waitseconds
             * @default null
             */
            waitSeconds?: number | null;
            /**
             * Cron
             * @default null
             */
            cron?: string | null;
            /**
             * Timezone
             * @default null
             */
            timezone?: string | null;
            /**
             * Input
             * @default null
             */
            input?: {
                [key: string]: Json;
            } | null;
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
            /**
             * Paused
             * @default null
             */
            paused?: boolean | null;
        };
        /** ValueChoice */
        PatchedValueChoice: {
            /** Picked */
            picked: string[];
        };
        /**
         * WorkspaceChange
         * @description What is left out stays as it is.
         */
        PatchedWorkspaceChange: {
            /**
             * Name
             * @default null
             */
            name?: string | null;
            /**
             * Timezone
             * @default null
             */
            timezone?: string | null;
            /**
             * Holidays
             * @default null
             */
            holidays?: string[] | null;
            /**
             * Secondpersonpublishes
             * @default null
             */
            secondPersonPublishes?: boolean | null;
        };
        /** Person */
        Person: {
            /** Name */
            name: string;
            /**
             * Fullname
             * @default
             */
            fullName?: string;
            /** Email */
            email: string | null;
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
            /**
             * Agents
             * @default null
             */
            agents?: {
                [key: string]: number;
            } | null;
            /**
             * Teams
             * @default null
             */
            teams?: {
                [key: string]: number;
            } | null;
        };
        /** PlannedChange */
        PlannedChange: {
            /** Row */
            row: number;
            /** Key */
            key: Json;
            /** Before */
            before: {
                [key: string]: Json;
            } | null;
            /** After */
            after: {
                [key: string]: Json;
            };
        };
        /** PreviousValue */
        PreviousValue: {
            /** Value */
            value: Json;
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
        /** Profile */
        Profile: {
            /** Name */
            name: string;
            /**
             * Fullname
             * @default null
             */
            fullName?: string | null;
            /**
             * Email
             * @default null
             */
            email?: string | null;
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
        /** ProposalRequest */
        ProposalRequest: {
            /** Description */
            description: string;
            /** Connection */
            connection: string;
            /** Model */
            model: string;
            /**
             * Definition
             * @default null
             */
            definition?: {
                [key: string]: Json;
            } | null;
        };
        /** PublicForm */
        PublicForm: {
            /** Name */
            name: string;
            /** Description */
            description: string | null;
            /** Input */
            input: {
                [key: string]: Json;
            }[] | null;
            /** Maxfilebytes */
            maxFileBytes: number;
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
        /** PublishDecision */
        PublishDecision: {
            /**
             * Comment
             * @default null
             */
            comment?: string | null;
        };
        /** PublishPreview */
        PublishPreview: {
            /** Replaces */
            replaces: number;
            /** Passesover */
            passesOver: string[];
            /** Breaks */
            breaks: string[];
        };
        /** PublishRequestDetail */
        PublishRequestDetail: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Kind
             * @enum {string}
             */
            kind: "flow" | "agent" | "team";
            /** Subject */
            subject: string;
            /** Name */
            name: string;
            /** Version */
            version: number;
            /** Replaces */
            replaces: number | null;
            /** Note */
            note: string;
            /** Requestedby */
            requestedBy: string;
            /**
             * Requestedat
             * Format: date-time
             */
            requestedAt: string;
            /**
             * Status
             * @enum {string}
             */
            status: "open" | "approved" | "declined" | "withdrawn";
            /** Decidedby */
            decidedBy: string | null;
            /** Decidedat */
            decidedAt: string | null;
            /** Comment */
            comment: string;
            /** Approvers */
            approvers: string[];
            /** Before */
            before: Json;
            /** After */
            after: Json;
        };
        /** PublishRequestSummary */
        PublishRequestSummary: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Kind
             * @enum {string}
             */
            kind: "flow" | "agent" | "team";
            /** Subject */
            subject: string;
            /** Name */
            name: string;
            /** Version */
            version: number;
            /** Replaces */
            replaces: number | null;
            /** Note */
            note: string;
            /** Requestedby */
            requestedBy: string;
            /**
             * Requestedat
             * Format: date-time
             */
            requestedAt: string;
            /**
             * Status
             * @enum {string}
             */
            status: "open" | "approved" | "declined" | "withdrawn";
            /** Decidedby */
            decidedBy: string | null;
            /** Decidedat */
            decidedAt: string | null;
            /** Comment */
            comment: string;
            /** Approvers */
            approvers: string[];
        };
        /** PublishRequestSummaryPage */
        PublishRequestSummaryPage: {
            /** Results */
            results: components["schemas"]["PublishRequestSummary"][];
            /** Next */
            next: string | null;
        };
        /** QueuedMessage */
        QueuedMessage: {
            /** Id */
            id: string;
            /**
             * Mode
             * @enum {string}
             */
            mode: "steer" | "follow-up";
            /** Text */
            text: string;
            /** By */
            by: string;
            /** Model */
            model: {
                [key: string]: Json;
            } | null;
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
            /**
             * Open
             * @default null
             */
            open?: boolean | null;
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
        /** Reassignment */
        Reassignment: {
            /** People */
            people?: string[];
            /** Groups */
            groups?: string[];
            /**
             * Comment
             * @default null
             */
            comment?: string | null;
        };
        /** RecoveryCodes */
        RecoveryCodes: {
            /** Codes */
            codes: string[];
        };
        /** RegisterColumn */
        RegisterColumn: {
            /** Key */
            key: string;
            /** Place */
            place: string[];
            /** Label */
            label: string;
            /**
             * Type
             * @enum {string}
             */
            type: "text" | "number" | "boolean" | "date" | "choice" | "file" | "person" | "list";
            /** Currency */
            currency: string | null;
            /** Options */
            options: string[];
            /** Builtin */
            builtIn: boolean;
            /** Former */
            former: boolean;
        };
        /** RegisterGroup */
        RegisterGroup: {
            /** Value */
            value: Json;
            /** Count */
            count: number;
            /** Totals */
            totals: {
                [key: string]: JsonNumber;
            };
        };
        /** RegisterGroups */
        RegisterGroups: {
            /** Results */
            results: components["schemas"]["RegisterGroup"][];
            /** More */
            more: boolean;
        };
        /** RegisterPage */
        RegisterPage: {
            /** Results */
            results: components["schemas"]["RegisterRow"][];
            /** Next */
            next: string | null;
            /** Totals */
            totals: {
                [key: string]: JsonNumber;
            };
            /** Count */
            count: number;
            /** Erased */
            erased: number;
            /** Columns */
            columns: components["schemas"]["RegisterColumn"][];
        };
        /** RegisterRow */
        RegisterRow: {
            /** Number */
            number: number;
            /**
             * Runid
             * Format: uuid
             */
            runId: string;
            /**
             * Status
             * @enum {string}
             */
            status: "running" | "waiting" | "completed" | "failed" | "cancelled";
            /** Values */
            values: {
                [key: string]: Json;
            };
            /** Title */
            title: string;
            /** Requester */
            requester: string;
            /** Sentat */
            sentAt: string;
            /** Endedat */
            endedAt: string | null;
            /** Outcome */
            outcome: string | null;
            sentBack: components["schemas"]["SentBack"] | null;
            /** Erased */
            erased: boolean;
            /** Waitingfor */
            waitingFor: components["schemas"]["Waiting"][];
        };
        /** RegisterValues */
        RegisterValues: {
            /** Picked */
            picked: string[];
            /** Offered */
            offered: components["schemas"]["OfferedValue"][];
        };
        /** RegisterView */
        RegisterView: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            /** Owner */
            owner: string;
            /** Shared */
            shared: boolean;
            /** Query */
            query: {
                [key: string]: string;
            };
        };
        /** RegisterViewPage */
        RegisterViewPage: {
            /** Results */
            results: components["schemas"]["RegisterView"][];
            /** Next */
            next: string | null;
        };
        /** Release */
        Release: {
            /** Ids */
            ids: string[];
        };
        /** ReleaseResult */
        ReleaseResult: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Released */
            released: boolean;
            /**
             * Retriedas
             * @default null
             */
            retriedAs: string | null;
            /**
             * Detail
             * @default null
             */
            detail: string | null;
        };
        /** ReleaseResults */
        ReleaseResults: {
            /** Results */
            results: components["schemas"]["ReleaseResult"][];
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
        /** ReportedCall */
        ReportedCall: {
            /**
             * Runid
             * Format: uuid
             */
            runId: string;
            /** Label */
            label: string;
            /**
             * Outcome
             * @enum {string}
             */
            outcome: "sending" | "done" | "failed" | "not-sent" | "unknown";
            /** Description */
            description: string;
            /** Indoubt */
            inDoubt: boolean;
            /** Held */
            held: boolean;
            /** Stopped */
            stopped: boolean;
            /** Enteredby */
            enteredBy: string | null;
            /** Agent */
            agent: string | null;
            /** Tool */
            tool: string;
            /** Connection */
            connection: string | null;
            /** Key */
            key: string | null;
            /** Beganat */
            beganAt: string | null;
            /** Sent */
            sent: Json;
            /**
             * Status
             * @enum {string}
             */
            status: "open" | "done" | "failed" | "stopped";
            /** Endedat */
            endedAt: string | null;
            /** Result */
            result: Json;
            /** Error */
            error: string | null;
            /** Rules */
            rules: components["schemas"]["RuleKept"][];
            /** Cut */
            cut: boolean;
        };
        /** ReportedCard */
        ReportedCard: {
            card: components["schemas"]["CardView"];
            /** Events */
            events: components["schemas"]["RunEvent"][];
        };
        /** ReportedStep */
        ReportedStep: {
            /** Label */
            label: string;
            /**
             * Done
             * @default 0
             */
            done: number;
            /**
             * Failed
             * @default 0
             */
            failed: number;
            /**
             * Skipped
             * @default 0
             */
            skipped: number;
            /**
             * Costminorunits
             * @default 0
             */
            costMinorUnits: JsonNumber;
        };
        /** ReportedVersion */
        ReportedVersion: {
            /** Author */
            author: string | null;
            /**
             * Createdat
             * Format: date-time
             */
            createdAt: string;
            /** Note */
            note: string;
            /** Publications */
            publications: components["schemas"]["VersionPublication"][];
            /** Hash */
            hash: string;
            /** Input */
            input: {
                [key: string]: Json;
            }[] | null;
        };
        /** RequestComment */
        RequestComment: {
            /** Id */
            id: number;
            /** By */
            by: string;
            /** Text */
            text: string | null;
            /** Isreason */
            isReason: boolean;
            /** At */
            at: string;
        };
        /** RequestCommentPage */
        RequestCommentPage: {
            /** Results */
            results: components["schemas"]["RequestComment"][];
            /** Next */
            next: string | null;
        };
        /**
         * RequestValues
         * @description What its requester, its flow's viewers and those who may read its run see.
         */
        RequestValues: {
            /** Input */
            input: {
                [key: string]: Json;
            } | null;
            /** Fields */
            fields: {
                [key: string]: Json;
            }[] | null;
            /** Message */
            message: string | null;
            /** Output */
            output: Json;
            /** Files */
            files: string[];
        };
        /** RequestView */
        RequestView: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Seq */
            seq: number;
            /** Number */
            number: number;
            /** Title */
            title: string;
            /** Flowid */
            flowId: string;
            /** Flowname */
            flowName: string;
            /** Requester */
            requester: string | null;
            /** Startedat */
            startedAt: string;
            /** Erasedat */
            erasedAt: string | null;
            /**
             * Status
             * @enum {string}
             */
            status: "running" | "waiting" | "completed" | "failed" | "cancelled";
            /** Outcome */
            outcome: string | null;
            sentBack: components["schemas"]["SentBack"] | null;
            /** Failure */
            failure: string | null;
            /** Restored */
            restored: boolean;
            /** Waitingfor */
            waitingFor: components["schemas"]["Waiting"][];
            /** Upcoming */
            upcoming: string[];
            /** Timeline */
            timeline: components["schemas"]["TimelineEntry"][];
            /** Timelineiscut */
            timelineIsCut: boolean;
            values: components["schemas"]["RequestValues"] | null;
            /** Cards */
            cards: components["schemas"]["CardView"][];
            /** Commentcount */
            commentCount: number;
            /** Isown */
            isOwn: boolean;
            /** Isinside */
            isInside: boolean;
            /** Cancorrect */
            canCorrect: boolean;
        };
        /** ResetLink */
        ResetLink: {
            /** Link */
            link: string | null;
            /** Mailid */
            mailId: string | null;
        };
        /** Resubmission */
        Resubmission: {
            /** Input */
            input: Json;
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
            /**
             * Ifstatus
             * @default null
             */
            ifStatus?: "waiting" | null;
        };
        /** RetentionRule */
        RetentionRule: {
            /** Days */
            days: number | null;
            /** Due */
            due: number;
        };
        /** Retry */
        Retry: {
            /** Decisions */
            decisions?: {
                [key: string]: components["schemas"]["CallDecision"];
            };
        };
        /** Reused */
        Reused: {
            /**
             * Kind
             * @enum {string}
             */
            kind: "flow" | "agent" | "team";
            /** Id */
            id: string;
        };
        /**
         * Role
         * @enum {string}
         */
        Role: "member" | "author" | "reviewer" | "auditor" | "admin";
        /** RowChange */
        RowChange: {
            /** At */
            at: string;
            /**
             * Kind
             * @enum {string}
             */
            kind: "added" | "changed" | "deleted" | "held" | "released" | "kept";
            /** By */
            by: string | null;
            /** Runid */
            runId: string | null;
            /** Flow */
            flow: string | null;
            /** Before */
            before: {
                [key: string]: Json;
            };
            /** After */
            after: {
                [key: string]: Json;
            };
            /** Amounts */
            amounts: {
                [key: string]: JsonNumber;
            };
            /** Erased */
            erased: boolean;
        };
        /** RowChangePage */
        RowChangePage: {
            /** Results */
            results: components["schemas"]["RowChange"][];
            /** Next */
            next: string | null;
        };
        /**
         * RowEdit
         * @description Without a `key` it adds a row. With one it changes those columns, or deletes the row.
         */
        RowEdit: {
            /**
             * Key
             * @default null
             */
            key?: Json;
            /**
             * Revision
             * @default null
             */
            revision?: number | null;
            /**
             * Values
             * @default null
             */
            values?: {
                [key: string]: Json;
            } | null;
            /**
             * Delete
             * @default false
             */
            delete?: boolean;
        };
        /** RowEdits */
        RowEdits: {
            /** Edits */
            edits: components["schemas"]["RowEdit"][];
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
        };
        /** RowErasure */
        RowErasure: {
            /** Reason */
            reason: string;
        };
        /** Rule */
        Rule: {
            /** Name */
            name: string;
            /**
             * condition
             * @default null
             */
            when?: components["schemas"]["Condition"] | null;
            /**
             * list of who may approve
             * @default null
             */
            approvers?: components["schemas"]["Approvers"] | null;
            /**
             * number of people
             * @default 1
             */
            count?: number;
            /** list of values that the card shows */
            shown?: string[];
        };
        /**
         * RuleKept
         * @description How a call met one rule, as the history and the audit log have it.
         */
        RuleKept: {
            /** Rule */
            rule: string;
            /**
             * Kind
             * @enum {string}
             */
            kind: "connection" | "table";
            /** Target */
            target: string;
            /** Title */
            title: string;
            /** Values */
            values: {
                [key: string]: Json;
            };
            /** Approvals */
            approvals: components["schemas"]["UsedApproval"][];
        };
        /** RuledCall */
        RuledCall: {
            /** Seq */
            seq: number;
            /** At */
            at: string;
            /** Approved */
            approved: boolean;
            /** Runid */
            runId: string;
            /** Runtitle */
            runTitle: string | null;
            /** Flowname */
            flowName: string;
            /** Label */
            label: string | null;
            /** Rules */
            rules: components["schemas"]["RuleKept"][];
            /** Reason */
            reason: string | null;
            /** Erased */
            erased: boolean;
        };
        /** RuledTarget */
        RuledTarget: {
            /**
             * Kind
             * @enum {string}
             */
            kind: "connection" | "table";
            /** Name */
            name: string;
            /** Title */
            title: string;
            /** Rules */
            rules: {
                [key: string]: Json;
            }[];
            /** Flows */
            flows: components["schemas"]["HeldFlow"][];
        };
        /** RulesReport */
        RulesReport: {
            /** Targets */
            targets: components["schemas"]["RuledTarget"][];
            /** Calls */
            calls: components["schemas"]["RuledCall"][];
            /** Hasmore */
            hasMore: boolean;
        };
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
        /** RunCalls */
        RunCalls: {
            /** Results */
            results: components["schemas"]["CallSummary"][];
            /** Gap */
            gap: string | null;
            /** Unanswered */
            unanswered: string[];
        };
        /** RunDetail */
        RunDetail: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Requestid
             * Format: uuid
             */
            requestId: string;
            /** Number */
            number: number;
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
            sentBack: components["schemas"]["SentBack"] | null;
            /** Waitingfor */
            waitingFor: components["schemas"]["Waiting"][];
            /** Needsattention */
            needsAttention: boolean;
            /** Restored */
            restored: boolean;
            /** Startedby */
            startedBy: string | null;
            /** Startedat */
            startedAt: string;
            /** Finishedat */
            finishedAt: string | null;
            /** Erasedat */
            erasedAt: string | null;
            /** Retryof */
            retryOf: string | null;
            /** Retriedas */
            retriedAs: string | null;
            /** Continuedas */
            continuedAs: string | null;
            /** Continuation */
            continuation: ("retry" | "resubmission") | null;
            /** Seq */
            seq: number;
            /** Input */
            input: {
                [key: string]: Json;
            } | null;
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
            kind: "step-failed" | "provider" | "schema" | "timeout" | "interrupted" | "unavailable" | "missing-value" | "no-branch" | "nobody" | "not-enough" | "too-many" | "too-large" | "unconverged" | "child" | "escalated" | "cancelled" | "depth" | "unapproved" | "budget-steps" | "budget-cost" | "budget-time";
            /** Step */
            step: string | null;
            /** Message */
            message: string;
        };
        RunEvent: {
            /** Seq */
            seq: number;
            /** At */
            at: string;
        } & (components["schemas"]["RunStarted"] | components["schemas"]["RunEnded"] | components["schemas"]["RunRetried"] | components["schemas"]["RunResubmitted"] | components["schemas"]["RunCommented"] | components["schemas"]["RunErased"] | components["schemas"]["Erased"] | components["schemas"]["ValuesReleased"] | components["schemas"]["SignalReceived"] | components["schemas"]["FrameStarted"] | components["schemas"]["FrameResumed"] | components["schemas"]["FrameEnded"] | components["schemas"]["StepStarted"] | components["schemas"]["StepCompleted"] | components["schemas"]["StepFailed"] | components["schemas"]["StepSkipped"] | components["schemas"]["StepStopped"] | components["schemas"]["LateResult"] | components["schemas"]["CallApproved"] | components["schemas"]["Assigned"] | components["schemas"]["NoticeGiven"] | components["schemas"]["AgentStarted"] | components["schemas"]["AgentAsked"] | components["schemas"]["AgentSpent"] | components["schemas"]["AgentSaid"] | components["schemas"]["AgentUsedTool"] | components["schemas"]["AgentQueued"] | components["schemas"]["AgentHalted"] | components["schemas"]["AgentChangedModel"] | components["schemas"]["AgentEnded"] | components["schemas"]["CardOpened"] | components["schemas"]["CardReminded"] | components["schemas"]["CardLinkSent"] | components["schemas"]["CardEscalated"] | components["schemas"]["CardAnswered"] | components["schemas"]["CardCommented"] | components["schemas"]["CardSentBack"] | components["schemas"]["CardReassigned"]);
        /** RunEventPage */
        RunEventPage: {
            /** Results */
            results: components["schemas"]["RunEvent"][];
            /** Next */
            next: string | null;
        };
        /** RunHold */
        RunHold: {
            /** Table */
            table: string;
            /** Tablename */
            tableName: string;
            /** Key */
            key: Json;
            /** Column */
            column: string;
            /** Label */
            label: string;
            /** Amount */
            amount: JsonNumber;
            /** Currency */
            currency: string | null;
        };
        /** RunHoldPage */
        RunHoldPage: {
            /** Results */
            results: components["schemas"]["RunHold"][];
            /** Next */
            next: string | null;
        };
        /**
         * RunReport
         * @description The cards, calls, steps and records are those of all the linked runs.
         */
        RunReport: {
            run: components["schemas"]["RunDetail"];
            /** Linkedruns */
            linkedRuns: components["schemas"]["LinkedRun"][];
            version: components["schemas"]["ReportedVersion"];
            /** Input */
            input: {
                [key: string]: Json;
            } | null;
            /** Firstinput */
            firstInput: {
                [key: string]: Json;
            } | null;
            /** Files */
            files: string[];
            /** Cards */
            cards: components["schemas"]["ReportedCard"][];
            /** Unanswered */
            unanswered: components["schemas"]["UnansweredQuestion"][];
            /** Calls */
            calls: components["schemas"]["ReportedCall"][];
            /** Callsleftout */
            callsLeftOut: number;
            /** Callsgap */
            callsGap: string | null;
            /** Steps */
            steps: components["schemas"]["ReportedStep"][];
            /** Records */
            records: components["schemas"]["AuditEntry"][];
            /** Hash */
            hash: string;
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
            /**
             * Keptfrom
             * Format: uuid
             */
            keptFrom: string;
        };
        /** RunSummary */
        RunSummary: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Requestid
             * Format: uuid
             */
            requestId: string;
            /** Number */
            number: number;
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
            sentBack: components["schemas"]["SentBack"] | null;
            /** Waitingfor */
            waitingFor: components["schemas"]["Waiting"][];
            /** Needsattention */
            needsAttention: boolean;
            /** Restored */
            restored: boolean;
            /** Startedby */
            startedBy: string | null;
            /** Startedat */
            startedAt: string;
            /** Finishedat */
            finishedAt: string | null;
            /** Erasedat */
            erasedAt: string | null;
            /** Retryof */
            retryOf: string | null;
            /** Retriedas */
            retriedAs: string | null;
            /** Continuedas */
            continuedAs: string | null;
            /** Continuation */
            continuation: ("retry" | "resubmission") | null;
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
        /** Safeguard */
        Safeguard: {
            /**
             * Step
             * @default null
             */
            step?: string | null;
            /** Text */
            text: string;
            /**
             * Connection
             * @default null
             */
            connection?: string | null;
            /**
             * Table
             * @default null
             */
            table?: string | null;
            /** @default null */
            rule?: components["schemas"]["Rule"] | null;
        };
        /** SafeguardPage */
        SafeguardPage: {
            /** Results */
            results: components["schemas"]["Safeguard"][];
            /** Next */
            next: string | null;
        };
        /** SavedConnection */
        SavedConnection: {
            /** Name */
            name: string;
            /** Kind */
            kind: string;
            /**
             * Settings
             * @default null
             */
            settings: {
                [key: string]: Json;
            } | null;
            /**
             * Filled
             * @description Which of its secrets have a value.
             * @default null
             */
            filled: string[] | null;
            /** @default null */
            limits: components["schemas"]["ConnectionLimits"] | null;
            /**
             * Rules
             * @default null
             */
            rules: {
                [key: string]: Json;
            }[] | null;
            /**
             * Signedin
             * @default null
             */
            signedIn: boolean | null;
            /**
             * Toolsreadat
             * @default null
             */
            toolsReadAt: string | null;
            /**
             * Updatedat
             * @default null
             */
            updatedAt: string | null;
            /**
             * Warnings
             * @description Of the secrets and the rules that were just given.
             */
            warnings: string[];
            /**
             * Breaks
             * @description With `rules`: a sentence for each published flow that breaks one.
             */
            breaks: string[];
        };
        /** SavedTable */
        SavedTable: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Columns */
            columns: {
                [key: string]: Json;
            }[];
            /** Key */
            key: string;
            /** Revision */
            revision: number;
            /** Rowcount */
            rowCount: number | null;
            /** Importing */
            importing: boolean;
            /** Mayread */
            mayRead: boolean;
            /** Mayedit */
            mayEdit: boolean;
            /** Maymanage */
            mayManage: boolean;
            /** Mayerase */
            mayErase: boolean;
            access: components["schemas"]["TableAccess"];
            /** Rules */
            rules: {
                [key: string]: Json;
            }[];
            /** Breaks */
            breaks: string[];
            /** Warnings */
            warnings: string[];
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
        /** ScheduleDetail */
        ScheduleDetail: {
            /** Cron */
            cron: string;
            /** Timezone */
            timezone: string;
            /** Input */
            input: {
                [key: string]: Json;
            };
            /** Words */
            words: string;
            /** Nextat */
            nextAt: string | null;
        };
        /** SchedulePreview */
        SchedulePreview: {
            /** Times */
            times: string[];
            /** Words */
            words: string;
        };
        /** Security */
        Security: {
            /** Haspassword */
            hasPassword: boolean;
            /** Hastotp */
            hasTotp: boolean;
            /** Hassignon */
            hasSignOn: boolean;
        };
        /** SeenNotice */
        SeenNotice: {
            /** Id */
            id: number;
            /** Count */
            count: number;
        };
        /** SendingBack */
        SendingBack: {
            /**
             * Comment
             * @default null
             */
            comment?: string | null;
        };
        /** SentBack */
        SentBack: {
            /** By */
            by: string | null;
            /** Comment */
            comment: string | null;
        };
        /** SentInvitation */
        SentInvitation: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /** Name */
            name: string;
            /**
             * Fullname
             * @default
             */
            fullName?: string;
            /** Email */
            email: string | null;
            /** Roles */
            roles: components["schemas"]["Role"][];
            /** Invitedby */
            invitedBy: string;
            /**
             * Expiresat
             * Format: date-time
             */
            expiresAt: string;
            /**
             * Status
             * @enum {string}
             */
            status: "open" | "expired" | "void";
            /** Delivery */
            delivery: ("queued" | "retrying" | "failed" | "sent") | null;
            /** Link */
            link: string | null;
            /** Mailid */
            mailId: string | null;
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
        /** SheetField */
        SheetField: {
            /** Name */
            name: string;
            /** Label */
            label: string | null;
            /** Required */
            required: boolean;
            /** Fitsacell */
            fitsACell: boolean;
        };
        /** SheetFile */
        SheetFile: {
            /** File */
            file: string;
            /**
             * Sheet
             * @default null
             */
            sheet?: string | null;
            /**
             * Headerrow
             * @default null
             */
            headerRow?: number | null;
            /**
             * Encoding
             * @default null
             */
            encoding?: string | null;
            /**
             * Columns
             * @default null
             */
            columns?: {
                [key: string]: string;
            } | null;
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
            /**
             * Takein
             * @default []
             */
            takeIn?: number[];
        };
        /** SheetRow */
        SheetRow: {
            /** Row */
            row: number;
            /** Text */
            text: string;
        };
        /**
         * SignInReturn
         * @description What the service added to the address of the page that it sent the admin back to.
         */
        SignInReturn: {
            /** State */
            state: string;
            /** Code */
            code: string;
        };
        /** SignInStart */
        SignInStart: {
            /** Url */
            url: string;
        };
        /** SignOn */
        SignOn: {
            /** Provider */
            provider: string | null;
            /** Redirecturi */
            redirectUri: string;
            /** Mappings */
            mappings: components["schemas"]["MappedGroup"][];
        };
        /** Spend */
        Spend: {
            /** Steps */
            steps: number;
            /** Costminorunits */
            costMinorUnits: JsonNumber;
        };
        /** Spending */
        Spending: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Count */
            count: number;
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
        /**
         * StartLimit
         * @enum {string}
         */
        StartLimit: "anyone" | "groups" | "flows";
        /** TableAccess */
        TableAccess: {
            /** Owner */
            owner: string;
            /** Readergroups */
            readerGroups: string[];
            /** Editorgroups */
            editorGroups: string[];
            /** Readerflows */
            readerFlows: string[];
            /** Editorflows */
            editorFlows: string[];
            /** Readeragents */
            readerAgents: string[];
            /** Editoragents */
            editorAgents: string[];
            /** Onlyflows */
            onlyFlows: boolean;
        };
        /** TableDetail */
        TableDetail: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Columns */
            columns: {
                [key: string]: Json;
            }[];
            /** Key */
            key: string;
            /** Revision */
            revision: number;
            /** Rowcount */
            rowCount: number | null;
            /** Importing */
            importing: boolean;
            /** Mayread */
            mayRead: boolean;
            /** Mayedit */
            mayEdit: boolean;
            /** Maymanage */
            mayManage: boolean;
            /** Mayerase */
            mayErase: boolean;
            access: components["schemas"]["TableAccess"];
            /** Rules */
            rules: {
                [key: string]: Json;
            }[];
        };
        /** TableDetailPage */
        TableDetailPage: {
            /** Results */
            results: components["schemas"]["TableDetail"][];
            /** Next */
            next: string | null;
        };
        /** TableImport */
        TableImport: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Status
             * @enum {string}
             */
            status: "staging" | "checking" | "applying" | "done" | "failed";
            /** Total */
            total: number;
            /** Checked */
            checked: number;
            /** Done */
            done: number;
            /** Added */
            added: number;
            /** Changed */
            changed: number;
            /** Problem */
            problem: string | null;
        };
        /** TableRow */
        TableRow: {
            /** Key */
            key: Json;
            /** Address */
            address: string;
            /** Values */
            values: {
                [key: string]: Json;
            };
            /** Held */
            held: {
                [key: string]: JsonNumber;
            };
            /** Revision */
            revision: number;
        };
        /** TableRowPage */
        TableRowPage: {
            /** Results */
            results: components["schemas"]["TableRow"][];
            /** Next */
            next: string | null;
        };
        /** TableWithBreaks */
        TableWithBreaks: {
            /** Id */
            id: string;
            /** Name */
            name: string;
            /** Columns */
            columns: {
                [key: string]: Json;
            }[];
            /** Key */
            key: string;
            /** Revision */
            revision: number;
            /** Rowcount */
            rowCount: number | null;
            /** Importing */
            importing: boolean;
            /** Mayread */
            mayRead: boolean;
            /** Mayedit */
            mayEdit: boolean;
            /** Maymanage */
            mayManage: boolean;
            /** Mayerase */
            mayErase: boolean;
            access: components["schemas"]["TableAccess"];
            /** Rules */
            rules: {
                [key: string]: Json;
            }[];
            /** Breaks */
            breaks: string[];
        };
        /** TestParts */
        TestParts: {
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
            renamed: components["schemas"]["TestParts"] | null;
        };
        /** TimelineEntry */
        TimelineEntry: {
            /**
             * Kind
             * @enum {string}
             */
            kind: "sent" | "resubmitted" | "retried" | "answered" | "expired" | "sent-back" | "withdrawn" | "cancelled" | "failed" | "completed";
            /** At */
            at: string;
            /**
             * By
             * @default null
             */
            by: string | null;
            /**
             * Onbehalfof
             * @default null
             */
            onBehalfOf: string | null;
            /**
             * Label
             * @default null
             */
            label: string | null;
            /**
             * Choice
             * @default null
             */
            choice: string | boolean | null;
            /**
             * Comment
             * @default null
             */
            comment: string | null;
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
            /** Holder */
            holder: string;
            /**
             * Createdat
             * Format: date-time
             */
            createdAt: string;
            /** Expiresat */
            expiresAt: string | null;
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
        /** TotpActivation */
        TotpActivation: {
            /** Ticket */
            ticket: string;
            /** Code */
            code: string;
        };
        /** TotpSetup */
        TotpSetup: {
            /** Secret */
            secret: string;
            /** Qrcode */
            qrCode: string;
            /** Ticket */
            ticket: string;
        };
        /**
         * Transcript
         * @description One agent's work in one visit of a step.
         */
        Transcript: {
            /** Id */
            id: number;
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Agentid */
            agentId: string;
            /** Agentname */
            agentName: string;
            /** Agentversion */
            agentVersion: number | null;
            /** Member */
            member: string | null;
            /** Delegatedby */
            delegatedBy: number | null;
            /** Instructions */
            instructions: string | null;
            /**
             * Status
             * @enum {string}
             */
            status: "working" | "completed" | "failed" | "stopped";
            error: components["schemas"]["RunError"] | null;
            /** Modelcalls */
            modelCalls: number;
            /** Costminorunits */
            costMinorUnits: JsonNumber;
            /** Queued */
            queued: components["schemas"]["QueuedMessage"][];
            /** Messages */
            messages: components["schemas"]["AgentMessage"][];
        };
        /** Transcripts */
        Transcripts: {
            /** Results */
            results: components["schemas"]["Transcript"][];
            /** Spend */
            spend: components["schemas"]["ModelSpend"][];
        };
        /** Trial */
        Trial: {
            /** Prompt */
            prompt: string;
            /** Attachments */
            attachments?: string[];
            /**
             * Version
             * @default null
             */
            version?: number | null;
        };
        /** TriggerDetail */
        TriggerDetail: {
            /**
             * Id
             * Format: uuid
             */
            id: string;
            /**
             * Kind
             * @enum {string}
             */
            kind: "webhook" | "schedule" | "form";
            /** Flowid */
            flowId: string;
            /** Paused */
            paused: boolean;
            /** Setupby */
            setUpBy: string;
            /** Createdat */
            createdAt: string;
            /** Url */
            url: string | null;
            /** Obstacle */
            obstacle: string | null;
            /** Warnings */
            warnings: string[];
            webhook: components["schemas"]["WebhookDetail"] | null;
            schedule: components["schemas"]["ScheduleDetail"] | null;
            lastFiring: components["schemas"]["LastFiring"] | null;
            lastRefusal: components["schemas"]["LastRefusal"] | null;
        };
        /** TriggerDetailPage */
        TriggerDetailPage: {
            /** Results */
            results: components["schemas"]["TriggerDetail"][];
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
        /** TypedForm */
        TypedForm: {
            /**
             * Input
             * @default {}
             */
            input?: {
                [key: string]: Json;
            };
            /**
             * Locale
             * @default null
             */
            locale?: string | null;
            /** @default null */
            search?: components["schemas"]["OptionSearch"] | null;
        };
        /**
         * UnansweredQuestion
         * @description One that nobody could be asked has no card.
         */
        UnansweredQuestion: {
            /** Label */
            label: string;
            /** At */
            at: string;
            /** Reason */
            reason: string;
        };
        /** UpcomingTimes */
        UpcomingTimes: {
            /** Times */
            times: string[];
        };
        /** UsedApproval */
        UsedApproval: {
            /** Label */
            label: string;
            /** By */
            by: string;
            /** Onbehalfof */
            onBehalfOf: string | null;
            /** At */
            at: string;
        };
        /** Verification */
        Verification: {
            /** Intact */
            intact: boolean;
            /** Problem */
            problem: string | null;
            /** Checked */
            checked: {
                [key: string]: number;
            };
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
            /** Publications */
            publications: components["schemas"]["VersionPublication"][];
            /** Definition */
            definition: Json;
            /**
             * Form
             * @default null
             */
            form?: {
                [key: string]: Json;
            }[] | null;
        };
        /** VersionPublication */
        VersionPublication: {
            /** By */
            by: string;
            /**
             * At
             * Format: date-time
             */
            at: string;
            /** Approvedby */
            approvedBy: string | null;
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
            /** Publications */
            publications: components["schemas"]["VersionPublication"][];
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
            /**
             * Onbehalfof
             * @default null
             */
            onBehalfOf: string | null;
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
            /**
             * Peoplecount
             * @default null
             */
            peopleCount: number | null;
            /**
             * Standins
             * @default null
             */
            standIns: string[] | null;
            /**
             * Votesneeded
             * @default null
             */
            votesNeeded: number | null;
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
            /**
             * Reads
             * @default null
             */
            reads: components["schemas"]["Fact"][] | null;
            /**
             * Sendback
             * @default false
             */
            sendBack: boolean;
            /**
             * Outside
             * @default null
             */
            outside: {
                [key: string]: Json;
            } | null;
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
        /** WebhookDetail */
        WebhookDetail: {
            /** Signed */
            signed: boolean;
            /** Keyheader */
            keyHeader: string | null;
            /** Keyfield */
            keyField: string | null;
            /** Waitseconds */
            waitSeconds: number;
        };
        /** WorkspaceSummary */
        WorkspaceSummary: {
            /** Name */
            name: string;
            /** Timezone */
            timezone: string;
            /** Holidays */
            holidays: string[];
            /** Ismain */
            isMain: boolean;
            /** Secondpersonpublishes */
            secondPersonPublishes: boolean;
        };
        /** AgentAsked */
        AgentAsked: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Transcript */
            transcript: number | null;
            /**
             * Type
             * @constant
             */
            type: "agent-asked";
            /**
             * Purpose
             * @enum {string}
             */
            purpose: "reply" | "summary" | "hand-off";
        };
        /** AgentChangedModel */
        AgentChangedModel: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Transcript */
            transcript: number | null;
            /**
             * Type
             * @constant
             */
            type: "agent-model";
            /** Model */
            model: {
                [key: string]: string;
            };
        };
        /** AgentEnded */
        AgentEnded: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Transcript */
            transcript: number | null;
            /**
             * Type
             * @constant
             */
            type: "agent-ended";
            /**
             * Status
             * @enum {string}
             */
            status: "completed" | "failed" | "cancelled";
            error: components["schemas"]["EventError"] | null;
        };
        /** AgentHalted */
        AgentHalted: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Transcript */
            transcript: number | null;
            /**
             * Type
             * @constant
             */
            type: "agent-halted";
            /** By */
            by: string;
        };
        /** AgentQueued */
        AgentQueued: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Transcript */
            transcript: number | null;
            /**
             * Type
             * @constant
             */
            type: "agent-queued";
            /** Messageid */
            messageId: string;
            /**
             * Mode
             * @enum {string}
             */
            mode: "steer" | "follow-up";
            /** Text */
            text: string;
            /** By */
            by: string;
            /** Model */
            model: {
                [key: string]: string;
            } | null;
        };
        /** AgentSaid */
        AgentSaid: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Transcript */
            transcript: number | null;
            /**
             * Source
             * @enum {string}
             */
            source?: "task" | "steer" | "follow-up" | "correction" | "summary" | "hand-off";
            /** Messageid */
            messageId?: string;
            /** By */
            by?: string;
            /** Leftout */
            leftOut?: {
                [key: string]: Json;
            }[];
            /**
             * Type
             * @constant
             */
            type: "agent-message";
            /** Said */
            said: {
                [key: string]: Json;
            };
        };
        /** AgentSpent */
        AgentSpent: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Transcript */
            transcript: number | null;
            /**
             * Type
             * @constant
             */
            type: "agent-spent";
            /** Agentid */
            agentId: string;
            /** Member */
            member: string | null;
            /** Cost */
            cost: JsonNumber;
            /** Inputtokens */
            inputTokens: number;
            /** Outputtokens */
            outputTokens: number;
        };
        /** AgentStarted */
        AgentStarted: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Transcript */
            transcript: number | null;
            /**
             * Type
             * @constant
             */
            type: "agent-started";
            /** Agentid */
            agentId: string;
            /** Agentname */
            agentName: string;
            /** Agentversion */
            agentVersion: number | null;
            /** Member */
            member: string | null;
            /** Delegatedby */
            delegatedBy: number | null;
            /** Instructions */
            instructions: string | null;
        };
        /** AgentUsedTool */
        AgentUsedTool: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Transcript */
            transcript: number | null;
            /** Key */
            key?: string;
            /** Result */
            result?: Json;
            /**
             * Type
             * @constant
             */
            type: "agent-tool";
            /** Callid */
            callId: string;
            /** Tool */
            tool: string;
            /**
             * Status
             * @enum {string}
             */
            status: "approval" | "running" | "done" | "failed" | "refused" | "interrupted" | "aborted";
        };
        /** Assigned */
        Assigned: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /**
             * Type
             * @constant
             */
            type: "assigned";
            /** Values */
            values: {
                [key: string]: Json;
            };
        };
        /** CallApproved */
        CallApproved: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /**
             * Type
             * @constant
             */
            type: "call-approved";
            /** Key */
            key: string;
            /** Rules */
            rules: components["schemas"]["RuleKept"][];
        };
        /** CardAnswered */
        CardAnswered: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Checkpointid */
            checkpointId: string;
            /**
             * Type
             * @constant
             */
            type: "card-answered";
            /** By */
            by: string;
            /** Value */
            value: Json;
            /** Comment */
            comment: string | null;
            /** Onbehalfof */
            onBehalfOf?: string;
            /** Guest */
            guest?: string;
            /** Account */
            account?: string;
        };
        /** CardCommented */
        CardCommented: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Checkpointid */
            checkpointId: string;
            /**
             * Type
             * @constant
             */
            type: "card-commented";
            /** By */
            by: string;
            /** Comment */
            comment: string;
        };
        /** CardEscalated */
        CardEscalated: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Checkpointid */
            checkpointId: string;
            /**
             * Type
             * @constant
             */
            type: "card-escalated";
            /** People */
            people: string[];
        };
        /** CardLinkSent */
        CardLinkSent: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Checkpointid */
            checkpointId: string;
            /**
             * Type
             * @constant
             */
            type: "card-link-sent";
            /** By */
            by: string;
            /** People */
            people: string[];
        };
        /** CardOpened */
        CardOpened: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Checkpointid */
            checkpointId: string;
            /**
             * Type
             * @constant
             */
            type: "card-opened";
            /** People */
            people: string[];
            /** Digest */
            digest: string;
        };
        /** CardReassigned */
        CardReassigned: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Checkpointid */
            checkpointId: string;
            /**
             * Type
             * @constant
             */
            type: "card-reassigned";
            /** By */
            by: string;
            /** People */
            people: string[];
            /** Groups */
            groups: string[];
            /** Comment */
            comment: string | null;
            /** Insteadof */
            insteadOf?: string;
        };
        /** CardReminded */
        CardReminded: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Checkpointid */
            checkpointId: string;
            /**
             * Type
             * @constant
             */
            type: "card-reminded";
            /** People */
            people: string[];
        };
        /** CardSentBack */
        CardSentBack: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Checkpointid */
            checkpointId: string;
            /**
             * Type
             * @constant
             */
            type: "card-sent-back";
            /** By */
            by: string;
            /** Comment */
            comment: string;
            /** Onbehalfof */
            onBehalfOf?: string;
        };
        /**
         * Erased
         * @description What erasure leaves of an event.
         */
        Erased: {
            /**
             * Type
             * @constant
             */
            type: "erased";
        };
        /** FrameEnded */
        FrameEnded: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /**
             * Type
             * @constant
             */
            type: "frame-ended";
            /**
             * Status
             * @enum {string}
             */
            status: "completed" | "failed" | "cancelled";
            /** Outcome */
            outcome?: string | null;
            /** Output */
            output?: Json;
            error?: components["schemas"]["EventError"] | null;
        };
        /** FrameResumed */
        FrameResumed: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /**
             * Type
             * @constant
             */
            type: "frame-resumed";
        };
        /** FrameStarted */
        FrameStarted: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /**
             * Type
             * @constant
             */
            type: "frame-started";
            /** Parent */
            parent: number;
            /**
             * Kind
             * @enum {string}
             */
            kind: "subflow" | "pass" | "item" | "branch";
            /** Index */
            index: number;
            /** Values */
            values: {
                [key: string]: Json;
            };
            /** Flowid */
            flowId?: string;
            /** Name */
            name?: string;
        };
        /**
         * LateResult
         * @description The `result` or the `error` of a call that was stopped in flight.
         */
        LateResult: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Costminorunits */
            costMinorUnits?: JsonNumber;
            /**
             * Type
             * @constant
             */
            type: "late-result";
            /** Key */
            key?: string;
            /** Result */
            result?: Json;
            error?: components["schemas"]["EventError"];
        };
        /** NoticeGiven */
        NoticeGiven: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /**
             * Type
             * @constant
             */
            type: "notice";
            /** Message */
            message: string;
            /** Transcript */
            transcript?: number | null;
        };
        /**
         * RunCommented
         * @description In its request's thread.
         */
        RunCommented: {
            /**
             * Type
             * @constant
             */
            type: "run-commented";
            /** By */
            by: string;
            /** Comment */
            comment: string;
            /** Isreason */
            isReason: boolean;
        };
        /** RunEnded */
        RunEnded: {
            /** Outcome */
            outcome: string | null;
            /** Output */
            output: Json;
            error: components["schemas"]["EventError"] | null;
            /**
             * Type
             * @constant
             */
            type: "run-ended";
            /**
             * Status
             * @enum {string}
             */
            status: "running" | "waiting" | "completed" | "failed" | "cancelled";
            /** Message */
            message: string | null;
            /** By */
            by?: string | null;
            sentBack?: components["schemas"]["SentBack"];
        };
        /** RunErased */
        RunErased: {
            /**
             * Type
             * @constant
             */
            type: "run-erased";
            /** By */
            by: string | null;
        };
        /** RunResubmitted */
        RunResubmitted: {
            /**
             * Type
             * @constant
             */
            type: "run-resubmitted";
            /** By */
            by: string;
            /** Runid */
            runId: string;
        };
        /** RunRetried */
        RunRetried: {
            /**
             * Type
             * @constant
             */
            type: "run-retried";
            /** By */
            by: string;
            /** Runid */
            runId: string;
        };
        /** RunStarted */
        RunStarted: {
            /** Trigger */
            trigger?: string;
            /** Retryof */
            retryOf?: string;
            /** Resubmissionof */
            resubmissionOf?: string;
            /** Decisions */
            decisions?: {
                [key: string]: Json;
            };
            /**
             * Type
             * @constant
             */
            type: "run-started";
            /** Input */
            input: {
                [key: string]: Json;
            };
            /** Flowid */
            flowId: string;
            /** Flowversion */
            flowVersion?: number | null;
            /** By */
            by?: string;
        };
        /** SignalReceived */
        SignalReceived: {
            /**
             * Type
             * @constant
             */
            type: "signal-received";
            /** Name */
            name: string;
            /** Payload */
            payload: Json;
            /** By */
            by: string | null;
        };
        /** StepCompleted */
        StepCompleted: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Costminorunits */
            costMinorUnits?: JsonNumber;
            /** Assignto */
            assignTo?: string;
            /** Input */
            input?: Json;
            /** Bydefault */
            byDefault?: boolean;
            /**
             * Type
             * @constant
             */
            type: "step-completed";
            /** Attempt */
            attempt: number;
            /** Result */
            result: Json;
            /** Next */
            next: string | null;
            /** Case */
            case?: number | "otherwise";
        };
        /** StepFailed */
        StepFailed: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /**
             * Action
             * @enum {string}
             */
            action: "retry" | "skip" | "fail" | "escalate";
            /** Next */
            next?: string | null;
            /** Retryat */
            retryAt?: string;
            /** Costminorunits */
            costMinorUnits?: JsonNumber;
            /**
             * Type
             * @constant
             */
            type: "step-failed";
            /** Attempt */
            attempt: number;
            error: components["schemas"]["EventError"];
        };
        /** StepSkipped */
        StepSkipped: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /**
             * Type
             * @constant
             */
            type: "step-skipped";
            /** Next */
            next: string | null;
        };
        /**
         * StepStarted
         * @description A step that ends at once has only its last event.
         */
        StepStarted: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /** Key */
            key?: string;
            /** Input */
            input?: Json;
            /** Prompt */
            prompt?: string;
            /** Question */
            question?: string;
            /** Until */
            until?: string;
            /** Signal */
            signal?: string;
            /** Count */
            count?: number;
            /**
             * Type
             * @constant
             */
            type: "step-started";
            /** Attempt */
            attempt: number;
        };
        /** StepStopped */
        StepStopped: {
            /** Step */
            step: string;
            /** Frame */
            frame: number;
            /**
             * Type
             * @constant
             */
            type: "step-stopped";
        };
        /** ValuesReleased */
        ValuesReleased: {
            /**
             * Type
             * @constant
             */
            type: "values-released";
            /** By */
            by: string;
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
