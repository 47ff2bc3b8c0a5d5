"""Each role's usual headings, as patterns without case or spaces, with the most telling first."""

_NUMBER = r"(?:id|idnumber|idno|number|num|no|nr|nummer|code)"

USUAL_HEADINGS = {
    "id": (
        r"(?:student)?sis(?:user)?id",
        rf"(?:student|matric(?:ulation)?|matrikel|matr|roll|candidate|reg(?:istration)?|enroll?ment"
        rf"|university|campus|exam)s?{_NUMBER}|id(?:number|no|nummer)|sid|matricul[ae]|matricola"
        r"|numero(?:d?etudiant|didentification|deid)|学号",
        r"sisloginid",
        r"id|identifier|uid|userid|emplid|uin|pid|(?:banner|orgdefined|person|learner|school)id",
        r"netid|login(?:id)?|username|anmeldename",
        r"n(?:r|umer)(?:albumu|indeksu)|n(?:umero|o)dematricula|studentennummer|学籍番号|학번",
    ),
    "email": (
        r"(?:student|university|school|campus)?e?mail(?:address|adresse|id)?|courriel"
        r"|adresse(?:decourriel|e?mail)|(?:direccionde)?correo(?:electronico)?",
        r"adressedemessagerie|(?:enderecode|indirizzo|adres)email|emailadres|epost(?:adresse?|a)?"
        r"|postaelettronica|электроннаяпочта|адресэлектроннойпочты|メール(?:アドレス)?|电子邮件|이메일",
    ),
    "name": (
        r"(?:full|students?|display)names?|nameof(?:the)?(?:student|candidate)|lastnamefirstname|姓名",
        r"names?|nom|nombre",
        r"students?|candidate|participant",
        r"(?:studentfull|legal|candidate|learner|participant|sortable)name|vollstandigername"
        r"|vorundnachname|namevorname|nom(?:complet|(?:et)?prenom)|nom(?:br)?ecompleto"
        r"|nombreyapellidos?|apellidos?ynombres?|nomeecognome|cognomeenome|imieinazwisko"
        r"|nazwiskoiimie|jmenoaprijmeni|ad[ıi]?soyad[ıi]?|фио|氏名|名前|이름|성명",
        r"nome|nombres|naam|namn|navn|nimi|nev|jmeno|имя",
    ),
    "first": (
        r"first(?:names?)?|given(?:names?)?|forenames?|namefirst|fname|vorname|prenom",
        r"(?:student|legal)(?:first|given|fore)names?|vornamen|prenoms|voornaam|forna[mv]n"
        r"|etunimi|imie|keresztnev",
        r"preferredfirstname|rufname",
    ),
    "last": (
        r"last(?:name)?|surname|familyname|namelast|lname|nachname|nomdefamille|apellidos?",
        r"(?:student|legal)(?:last|family|sur)name|familienname|zuname|cognome|sobrenome|apelido"
        r"|achternaam|e[ft]terna[mv]n|sukunimi|nazwisko|prijmeni|vezeteknev|фамилия",
    ),
    "time": (
        r"completiontime|timestamp|submitted(?:at|on)?|completed|zeitstempel",
        r"(?:submission|submitted|submit|completion|finish|end|recorded)(?:date|time|datetime)"
        r"|(?:date|time)(?:of)?(?:submission|submitted|completed)|(?:completed|handedin)(?:at|on)"
        r"|horodateur|marcatemporal|abgabezeit(?:punkt)?",
    ),
}
