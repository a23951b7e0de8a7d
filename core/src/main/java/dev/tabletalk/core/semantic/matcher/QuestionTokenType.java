package dev.tabletalk.core.semantic.matcher;

import java.util.List;

/// The terminals of the grammar, with the `|`-separated phrases of those that are keywords.
enum QuestionTokenType {
    UNKNOWN(""),
    /// The name of a metric, of a dimension or of both.
    NAME(""),
    VALUE(""),
    PERIOD(""),
    NUMBER(""),
    /// Words that [MetricQualifierResolver] has applied to a metric.
    QUALIFIER(""),
    /// Starts a question whose metric is the previous one with a qualifier, as in "per person?".
    PREVIOUS_METRIC(""),

    COURTESY("hi|hey|hello|please|pls|plz|thanks|thank you|thx|ok|okay|so|quick question|can you|could you"
            + "|would you|can i get|can i see|can i have|could i get|i need|i want|i want to see|i want to know"
            + "|i need to know|i'd like|i'd like to see|i'd like to know|do you know|for me"),
    SEPARATOR(":|-"),
    COMMA(","),
    AND("and|&"),
    OR("or"),
    FOLLOW_UP("what about|how about|same for|same but|the same for|same thing for"),
    REFERENCE("that|it|this|those|them"),
    INSTEAD("instead"),
    ADD("add|also|too|as well"),
    ONLY("only|just|filter to|limit to"),

    WHAT("what|whats"),
    WHICH("which|in which|who"),
    HOW("how"),
    HOW_MUCH("how much"),
    SHOW("show|show me|show us|give me|give us|get me|tell me|tell us|display|pull|pull up|list|rank|plot"
            + "|chart|graph|chart of|graph of"),
    COMPARE("compare"),
    DETERMINER("the|our|a"),
    /// The present tense of "do", which makes "per day" an average.
    HABITUAL("do|does"),
    AUXILIARY("did|we|there|still|looking|look like|doing"),
    VERB("is|are|was|were|been|have|has|had|get|got|gotten|make|makes|made|generate|generates|generated"
            + "|earn|earned|receive|received|bring in|brings in|brought in|come in|came in|come|comes|came"),
    PREPOSITION("in|for|from|of|on|at|to|via|through|during|over|about|due to"),
    WITH("with"),
    NOT("not|non|excluding|exclude|excl|except|without|outside|other than|apart from"),

    COUNT("how many|number of|count of|no of|# of|num of|count"),
    AVERAGE("average|avg|mean"),
    TOTAL("total|in total|sum of|altogether|combined|together"),
    OVERALL("overall"),
    GLOBAL("global|globally|world|worldwide|in the world"),
    NOW("now|right now|currently|current|at the moment"),
    SO_FAR("so far|to date"),
    EVER("ever"),
    SHARE("share|share of|share of total|percentage of|percent of|% of|percentage of total|percent of total"
            + "|% of total|as a share|as a percentage|as a share of total|as a percentage of total"
            + "|as a percent of total|as a % of total|as % of total"),
    RUNNING_TOTAL("cumulative|cumulatively|running total|running total of|as a running total"),

    BY("by"),
    PER("per"),
    EACH("each|every"),
    SPLIT("split|split out|break|break down|break out|broken down|broken out|breakdown|breakdown of|grouped|group"),
    PARTICLE("down|out"),
    UNIT("hour|hours|day|days|date|week|weeks|month|months|quarter|quarters|year|years|fiscal year|fiscal years"
            + "|fiscal quarter|fiscal quarters|calendar year|calendar quarter"),
    GRAIN("hourly|daily|weekly|monthly|quarterly|yearly|annual|annually|day by day|week by week|month by month"
            + "|quarter by quarter|year by year"),
    TREND("over time|trend|trend of|trends"),

    TOP("top|highest|top selling|best selling|bestselling"),
    LARGEST("largest|biggest"),
    MOST("most"),
    BOTTOM("bottom|lowest|worst selling"),
    SMALLEST("smallest"),
    LEAST("least"),
    FEWEST("fewest"),
    SORTED("sorted|ranked|sort"),
    DESCENDING("highest first|largest first|biggest first|descending|high to low|highest to lowest"),
    ASCENDING("lowest first|smallest first|ascending|low to high|lowest to highest"),

    VERSUS("vs|versus|against|compared to|compared with|compare to|compare with"),
    PREVIOUS_PERIOD("last|previous|previous period|prior period|period before"),
    PREVIOUS_YEAR("same period last year|same time last year|this time last year|same month last year"
            + "|same quarter last year|year before|year earlier"),
    PREVIOUS_UNIT("day before|week before|month before|quarter before"),
    UNIT_OVER_UNIT("yoy|year over year|year on year|qoq|quarter over quarter|quarter on quarter|mom"
            + "|month over month|month on month|wow|week over week|week on week");

    private final String phrases;

    QuestionTokenType(String phrases) {
        this.phrases = phrases;
    }

    List<String> getPhrases() {
        return phrases.isEmpty() ? List.of() : List.of(phrases.split("\\|", -1));
    }
}
