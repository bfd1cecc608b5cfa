//! Dead keys. The X server only reports their keysyms: composing is left to each client.

use xkeysym::{Keysym, key};

/// A dead keysym, its spacing accent, the lowercase letters that it combines with, and the results.
type Accent = (u32, char, &'static str, &'static str);

const ACCENTS: &[Accent] = &[
    (key::dead_grave, '`', "aeinouwyеи", "àèìǹòùẁỳѐѝ"),
    (key::dead_acute, '´', "acegiklmnoprsuwyzαεηιουωгк", "áćéǵíḱĺḿńóṕŕśúẃýźάέήίόύώѓќ"),
    (key::dead_circumflex, '^', "aceghijosuwyz", "âĉêĝĥîĵôŝûŵŷẑ"),
    (key::dead_tilde, '~', "aeinouvy", "ãẽĩñõũṽỹ"),
    (key::dead_macron, '¯', "aegiouyиу", "āēḡīōūȳӣӯ"),
    (key::dead_breve, '˘', "aegiouеиу", "ăĕğĭŏŭӗйў"),
    (key::dead_abovedot, '˙', "abcdefghmnoprstwxyz", "ȧḃċḋėḟġḣṁṅȯṗṙṡṫẇẋẏż"),
    (key::dead_diaeresis, '¨', "aehiotuwxyιυеиуі", "äëḧïöẗüẅẍÿϊϋёӥӱї"),
    (key::dead_hook, '\u{309}', "aeiouy", "ảẻỉỏủỷ"),
    (key::dead_abovering, '°', "auwy", "åůẘẙ"),
    (key::dead_doubleacute, '˝', "ouу", "őűӳ"),
    (key::dead_caron, 'ˇ', "acdeghijklnorstuz", "ǎčďěǧȟǐǰǩľňǒřšťǔž"),
    (key::dead_horn, '\u{31B}', "ou", "ơư"),
    (key::dead_belowdot, '\u{323}', "abdehiklmnorstuvwyz", "ạḅḍẹḥịḳḷṃṇọṛṣṭụṿẉỵẓ"),
    (key::dead_belowcomma, ',', "st", "șț"),
    (key::dead_cedilla, '¸', "cdeghklnrst", "çḑȩģḩķļņŗşţ"),
    (key::dead_ogonek, '˛', "aeiou", "ąęįǫų"),
    (key::dead_stroke, '/', "dhlot", "đħłøŧ"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DeadKey(&'static Accent);

impl DeadKey {
    pub fn from_keysym(keysym: Keysym) -> Option<Self> {
        ACCENTS.iter().find(|accent| accent.0 == keysym.raw()).map(Self)
    }

    /// The character that is typed if the next key does not combine with this one.
    pub fn get_spacing_accent(self) -> char {
        self.0.1
    }

    /// The character for this key followed by `base`, if the two combine.
    pub fn compose(self, base: char) -> Option<char> {
        let &(keysym, accent, bases, results) = self.0;
        if base == ' ' {
            // Layouts such as US International have no other way to type the ASCII quotes.
            return Some(match keysym {
                key::dead_acute => '\'',
                key::dead_diaeresis => '"',
                _ => accent,
            });
        }
        let lowercase = base.to_lowercase().next()?;
        let (_, result) = bases.chars().zip(results.chars()).find(|pair| pair.0 == lowercase)?;
        if base == lowercase { Some(result) } else { to_single_uppercase(result) }
    }
}

/// `None` if the uppercase form of `letter` has several characters, as that of `ß` has.
pub fn to_single_uppercase(letter: char) -> Option<char> {
    let mut uppercase = letter.to_uppercase();
    uppercase.next().filter(|_| uppercase.next().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dead_key_combines_with_either_case_and_with_space() {
        let acute = DeadKey::from_keysym(Keysym::dead_acute).unwrap();
        let expected = [Some('é'), Some('É'), Some('ά'), Some('\''), None];
        assert_eq!(['e', 'E', 'α', ' ', 'x'].map(|base| acute.compose(base)), expected);
        assert!(ACCENTS.iter().all(|it| it.2.chars().count() == it.3.chars().count()));
    }
}
