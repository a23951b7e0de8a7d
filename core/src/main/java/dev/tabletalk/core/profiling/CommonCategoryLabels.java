package dev.tabletalk.core.profiling;

import static dev.tabletalk.core.profiling.IdentifierNormalizer.buildAlternationRegex;

import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;

/// The words that identify a column name or a value as a category rather than a person's name.
final class CommonCategoryLabels {
    private static final Pattern CATEGORY_COLUMN_NAME = Pattern.compile(
            "(?:^|_)" + buildAlternationRegex("""
            status state stage type kind category class group segment tier plan level grade priority severity rating reason
            channel source medium method mode currency country nation nationality region continent city province county
            territory market zone area language locale colou?r size gender sex department dept division team role title
            position industry sector product item brand model genre format event action feature campaign topic tag unit
            metric quarter semester provider platform browser device os carrier warehouse store location day month weekday
            season subject course outcome result resolution disposition phase lifecycle vertical material style variant
            flavou?r shape condition diagnosis specialty speciality ward procedure treatment medication drug species breed
            shift frequency interval period term shipping payment environment service module component app edition package
            line collection sku make fuel engine district borough town branch office site facility campus plant origin
            destination port airport airline route function occupation profession job degree education major program(?:me)?
            ethnicity race religion cuisine cycle direction network scenario version granularity
            sub_(?:category|type|region) uom time_zone attribute setting field column table symbol sport league conference sentiment risk band bucket cohort queue label theme
            estado tipo categoria pais ciudad cidade provincia departamento producto produto canal moneda marca
            typ art kategorie land stadt ort abteilung produkt zustand statut etat categorie pays ville produit stato citta
            """) + "(?:_?(?:name|code|label))?$|(?:状态|类型|类别|地区|城市|部门|状態|種別|地域)$");

    /// Common category values. Words that are also common surnames, such as Brown and Young, are excluded.
    private static final Set<String> CATEGORY_VALUE_WORDS = Set.of("""
            accepted active advanced air all annual approved archived assigned automatic available average awaiting bad bank
            basic beginner billed blocked blue bronze business cancelled canceled card cash chat closed cold complete
            completed confirmed consumer contract corporate credit critical custom daily day debit declined default deleted
            delivered delivery denied desktop direct disabled domestic done down draft due early east economy email enabled
            enterprise error excellent expert expired express external failed false fast female final finance first fixed
            free full general gold good government ground growth half hardware high hold home hot hourly hybrid in inactive
            inbound individual intermediate internal international invalid junior large late legal live local lost low main
            maintenance male manual marketing married medium mid minor mobile monthly morning negative neutral new next night
            no none normal north not off offline office ok on online open operations organic other out outbound overdue paid
            partial passed paused pending personal phone pickup planned platinum plus poor positive premium primary private
            pro processing professional progress public published qualified quarterly queued ready received red referral
            refund refunded regular rejected remote renewal resolved retail returned review running sales scheduled search
            second secondary self senior sent shipped silver single slow small social software sold south staging standard
            started starter stock store submitted success support suspended team test transfer trial true unknown unpaid up
            urgent used valid verified void waiting warm warning web weekly west wholesale wire won yearly yellow yes
            """.strip().split("\\s+"));

    /// Everyday labels that are not evidence against a personal name, but are harmless as a whole value.
    private static final Set<String> OTHER_LABEL_WORDS = Set.of("""
            always often sometimes rarely never once and or of to by for per at new old open opened close cancel created
            updated viewed clicked sent read unread pass fail error info debug dev prod production stage light dark black
            white green orange purple grey gray xs sm md lg xl xxl eur usd gbp jpy cad aud chf cny inr brl mxn emea apac
            amer latam us uk eu de fr es en b2b b2c smb ios android windows mac linux chrome safari firefox tablet app api
            sms post ads cpc seo google facebook paypal invoice cheque check order purchase sale return signup login
            upgrade downgrade churned churn expansion contraction inflow outflow buy sell income expense asset liability
            equity revenue cost actual budget forecast spring summer autumn fall winter week month quarter year
            monday tuesday wednesday thursday friday saturday sunday
            """.strip().split("\\s+"));

    /// Matches codes too short to identify anybody, such as `M` and `Q3`.
    private static final Pattern SHORT_CODE = Pattern.compile("[a-z]\\d{0,2}|\\d{1,2}");

    /// Matches the names of the special categories of personal data, and of HR matters.
    private static final Pattern PRIVATE_TOPIC = Pattern.compile(
            "(?:^|_)(?:" + SpecialCategoryClassifier.TERMS + "|" + buildAlternationRegex("""
            belief denomination politic[a-z]* (?:trade_)?union(?=$|_status) allerg[a-z]* medical drug therapy
            treatment(?!_group|_arm) clinical patient blood mental sick[a-z]* leave absence time_off
            discipline_action conviction dismissal offen[cs]e visa_(?:status|type) veteran
            """) + ")s?(?:_|$)");

    /// The values that reveal a private topic although their column has a harmless name.
    static final String PRIVATE_LABEL_TERMS = buildAlternationRegex("""
            muslim islam jewish catholic protestant hindu buddhist sikh atheist gay lesbian bisexual transgender
            cancer chemotherapy miscarriage abortion pregnan[a-z]* depression anxiety diabetes hiv bipolar
            schizophrenia addiction
            """);

    private static final Pattern PRIVATE_LABEL = Pattern.compile("(?:^|_)" + PRIVATE_LABEL_TERMS + "(?:_|$)");

    private CommonCategoryLabels() {}

    static boolean containsPrivateTopicTerm(String snakeName) {
        return PRIVATE_TOPIC.matcher(snakeName).find();
    }

    static boolean isPrivateLabel(String value) {
        return PRIVATE_LABEL.matcher(IdentifierNormalizer.toSnakeCase(value)).find();
    }

    /// Returns whether `value` is a short code or consists only of known category words.
    static boolean isKnownLabel(String value) {
        String snakeValue = IdentifierNormalizer.toSnakeCaseWithDigits(value);
        return snakeValue.isEmpty()
                || SHORT_CODE.matcher(snakeValue).matches()
                || Arrays.stream(snakeValue.split("_", -1))
                        .allMatch(word -> CATEGORY_VALUE_WORDS.contains(word) || OTHER_LABEL_WORDS.contains(word));
    }

    static boolean isCategoryColumnName(String snakeName) {
        return CATEGORY_COLUMN_NAME.matcher(snakeName).find();
    }

    static boolean containsCategoryWord(String value) {
        return Arrays.stream(IdentifierNormalizer.toSnakeCase(value).split("_", -1))
                .anyMatch(CATEGORY_VALUE_WORDS::contains);
    }
}
