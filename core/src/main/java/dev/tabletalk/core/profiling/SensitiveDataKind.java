package dev.tabletalk.core.profiling;

import static dev.tabletalk.core.profiling.IdentifierNormalizer.buildAlternationRegex;

import dev.tabletalk.core.schema.ColumnType;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The kinds of data that are hidden by default, and the terms that identify them. A distinctive term matches anywhere
/// in a name, as in `custemailaddr`. An ambiguous term matches only as a whole word, so `pin` does not match
/// `shipping`.
enum SensitiveDataKind {
    CREDENTIAL(CompatibleColumnTypes.TEXT_OR_UUID, """
            pass_w(?:or)?d pass_phrase secret(?!ar) credential token(?!i[sz])
            (?:api|access|private|signing|encryption|licen[cs]e|auth|^session|ssh|master|hmac|consumer|activation|reset)_key
            (?:recovery|backup|reset|verification|confirmation|auth|authori[sz]ation|mfa|security|activation|invite|access)_code
            gift_(?:card|certificate)_(?:code|number|no$) security_(?:answer|stamp) connection_string (?:database|webhook)_ur[li] (?:session|auth)_cookie seed_phrase
            (?:crypt|key|remember|reset|activation|invite|login)_(?:hash|digest) magic_link (?:t?otp|mfa)_seed
            (?:wallet|seed|recovery)_(?:mnemonic|word|phrase) private_pem kube_config service_account_(?:json|key) sas_ur[li]
            memorable_(?:word|answer) mothers?_maiden_name
            passwort kennwort wachtwoord contrasena mot_de_passe losenord 密码 密碼 密钥 パスワード 비밀번호 пароль
            """, """
            pwd pw pw_hash pass_hash (?:smtp|db|user|login|admin|ftp|mail)_pass ^pass$ ^salt$ jwt bearer t?otp ^cookies?$
            ^authorization$ (?:php|j)sess(?:ion)?_id dsn senha mdp haslo
            """),
    PIN(
            CompatibleColumnTypes.TEXT_OR_NUMBER,
            "pass_code pass_word$",
            "pin$ pin_(?:hash|code|number) otp$ otp_code cv[vc] card_security_code"),
    EMAIL(
            CompatibleColumnTypes.TEXT,
            """
            (?<!voic|voice_|hom|sal)e_mail correo courriel 邮箱 郵箱 电子邮件 メール 이메일 почта
            """,
            "^mail$ mail_(?:addr|address|to|from) (?:user|contact|customer)_mail e_post"),
    PHONE(
            CompatibleColumnTypes.TEXT_OR_LONG_NUMBER,
            """
            (?<!head|ear|micro|smart|saxo|xylo|mega|franco|anglo|^i|[^a-z]i)phone(?!tic|me) msisdn (?:emergency|guardian|kin)_contact$ next_of_kin$
            (?:mobile|cell|fax|contact|whats_app|sms|caller)_(?:number|num|no$)
            telefoo?n (?:ruf|handy|mobil)_nummer cellulare 电话 手机(?:号|$) 手機 電話 携帯 전화 휴대폰 телефон
            """,
            "tel fax mobile$ ^cell$ whats_app$ landline handy$ celular movil$"),
    STREET_ADDRESS(CompatibleColumnTypes.TEXT, """
            addr(?!essab|essee|essed) street(?!car|light) house_n(?:umber|o$)
            stra(?:ss|ß)e adresse anschrift direccion domicilio endereco indirizzo 地址 住址 住所 주소 адрес
            """, "po_box mail_str[a-z]* calle rue rua adres straat"),
    BIRTH_DATE(
            CompatibleColumnTypes.TEXT_OR_DATE,
            """
            birth_(?:date|day|dt) date_(?:of_)?birth geburts(?:datum|tag) geboortedatum nas?cimi?ento naissance nascita
            出生日期 生日 生年月日 생년월일 рождения
            """,
            "dob d_o_b b_day b_date born$ born_(?:on|at|date) birth$ (?:fecha|data|dt)_nas?c geb_datum"),
    IDENTITY_NUMBER(
            CompatibleColumnTypes.TEXT_OR_NUMBER,
            """
            social_(?:security|insurance) national_(?:id|insurance) passport driv(?:er_s?|ing)_licen[cs]e aadhaa?r
            (?:tax|tax_payer|vat)_(?:id|number|num$|no$|file_number|reference) (?:government|govt?|citizen|personal)_id
            identity_(?:card|number|document) id_card (?:nhs|ni|pan|medical_record)_n(?:umber|o$)
            (?:medicare|medicaid|insurance|health_card|(?<![a-z])ins(?=_policy))(?:_policy|_member)?_(?:id$|number|num$|no$)
            (?:visa|(?:work|residence)_permit)_n(?:umber|o$)
                    personnummer codice_fiscale steuer_(?:nummer|id)
            (?:versicherungs|ausweis)_nummer securite_sociale seguridad_social 身份证 マイナンバー 주민등록 паспорт
            """,
            "e?ssn sin$ i?tin$ ein$ nino cpf cnpj dni nif bsn curp pesel tfn nric mrn ^rut$ ^rfc$ cedula numero_secu"),
    CARD_OR_BANK_NUMBER(
            CompatibleColumnTypes.TEXT_OR_NUMBER,
            """
            (?<!score_|wild|dis|post)card_(?:number|num|no$) (?:credit|debit)_card(?:$|_approval) sort_code track_[12]?_data
            bank_(?:account|acct|details|number) (?<!gl_|ledger_)(?:account|acct|routing)_(?:number|num$|no$)
            (?:konto|karten|rekening)_nummer numero_(?:de_)?(?:tarjeta|cartao|carte) 银行卡 口座番号 계좌번호
            """,
            "iban bban ^pan$ card_pan cc_(?:number|num|no) acc_(?:number|no) aba clabe"),
    PAY(CompatibleColumnTypes.TEXT_OR_NUMBER, """
            salar(?:y|ies|io|is) remuneration compensation (?<![a-z])pay_(?:rate|check|slip|amount|cents)
            (?:base|gross|net|hourly|annual|monthly|weekly|total|overtime|bonus|severance|home)_pay(?![a-z])
            salaire gehalt lohn(?![a-z]) sueldo stipendio 工资 薪 給与 給料 급여 연봉 зарплата
            """, "wages? ^pay$ (?:total|base|annual)_comp");

    private final CompatibleColumnTypes compatibleTypes;
    private final Pattern termPattern;

    SensitiveDataKind(CompatibleColumnTypes compatibleTypes, String distinctiveTerms, String ambiguousTerms) {
        this.compatibleTypes = compatibleTypes;
        // Concatenated words have no word boundary, so common prefixes and suffixes are accepted in its place.
        String prefixes = buildAlternationRegex(
                "cust customer client user emp employee member patient person contact home work stu");
        String suffixes = buildAlternationRegex("no num number hash");
        termPattern = Pattern.compile(buildAlternationRegex(distinctiveTerms) + "|(?<![a-z])" + prefixes + "?"
                + buildAlternationRegex(ambiguousTerms) + suffixes + "?(?![a-z])");
    }

    boolean acceptsColumnType(ColumnType type) {
        return compatibleTypes.containsColumnType(type);
    }

    Matcher createTermMatcher(String snakeName) {
        return termPattern.matcher(snakeName);
    }

    /// The column types that can store a kind of data. A count or a flag with a sensitive name contains no such
    /// data.
    private enum CompatibleColumnTypes {
        TEXT,
        TEXT_OR_UUID,
        TEXT_OR_DATE,
        TEXT_OR_NUMBER,
        TEXT_OR_LONG_NUMBER;

        boolean containsColumnType(ColumnType type) {
            return switch (type.family()) {
                case TEXT, ARRAY, JSON, BINARY, OTHER -> true;
                case BOOLEAN, ENUM, TIME, INTERVAL -> false;
                case UUID -> this == TEXT_OR_UUID;
                case DATE, TIMESTAMP, TIMESTAMP_WITH_ZONE -> this == TEXT_OR_DATE;
                case MONEY -> this == TEXT_OR_NUMBER;
                case INTEGER, DECIMAL, FLOAT ->
                    this == TEXT_OR_NUMBER
                            || this == TEXT_OR_DATE
                            || (this == TEXT_OR_LONG_NUMBER
                                    && !List.of("smallint", "integer").contains(type.name()));
            };
        }
    }
}
