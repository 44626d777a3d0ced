import java.io.File;
import weka.attributeSelection.*;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSource;

/**
 * Prints Weka's scores and subsets for the ARFF files that it is given; see docs/data.md.
 *
 * <p>Weka's own command line rounds scores to a few digits, which is too few for the tests.
 */
public class WekaResults {
    public static void main(String[] paths) throws Exception {
        System.out.println("data\tmethod\tfeature\tvalue");
        for (String path : paths) {
            Instances data = DataSource.read(path);
            data.setClassIndex(data.numAttributes() - 1);
            String name = new File(path).getName();
            printScores(name, "infogain", new InfoGainAttributeEval(), data);
            printScores(name, "relieff", new ReliefFAttributeEval(), data);
            printSubset(name, "cfs", new CfsSubsetEval(), data);
            printSubset(name, "consistency", new ConsistencySubsetEval(), data);
        }
    }

    static void printScores(String name, String method, ASEvaluation evaluator, Instances data)
            throws Exception {
        evaluator.buildEvaluator(data);
        for (int column = 0; column < data.classIndex(); column++) {
            double score = ((AttributeEvaluator) evaluator).evaluateAttribute(column);
            printRow(name, method, data.attribute(column).name(), Double.toString(score));
        }
    }

    static void printSubset(String name, String method, ASEvaluation evaluator, Instances data)
            throws Exception {
        evaluator.buildEvaluator(data);
        for (int column : evaluator.postProcess(new BestFirst().search(evaluator, data))) {
            printRow(name, method, data.attribute(column).name(), "selected");
        }
    }

    static void printRow(String... cells) {
        System.out.println(String.join("\t", cells));
    }
}
