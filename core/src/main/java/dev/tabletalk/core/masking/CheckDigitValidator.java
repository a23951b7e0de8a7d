package dev.tabletalk.core.masking;

/// The check digit algorithms of payment cards and bank accounts. Separators in the input are ignored.
final class CheckDigitValidator {
    private CheckDigitValidator() {}

    static boolean passesLuhnCheck(String number) {
        int sum = 0;
        boolean doubled = false;
        for (int index = number.length() - 1; index >= 0; index--) {
            int digit = Character.digit(number.charAt(index), 10);
            if (digit >= 0) {
                sum += doubled ? digit * 2 % 10 + digit / 5 : digit;
                doubled = !doubled;
            }
        }
        return sum % 10 == 0;
    }

    /// Applies the ISO 7064 MOD 97-10 check.
    static boolean passesIbanCheck(String iban) {
        int remainder = 0;
        for (char character : (iban.substring(4) + iban.substring(0, 4)).toCharArray()) {
            int value = Character.digit(character, 36);
            if (value >= 0) {
                remainder = (remainder * (value < 10 ? 10 : 100) + value) % 97;
            }
        }
        return remainder == 1;
    }
}
